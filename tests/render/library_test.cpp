#include <thread>

#include "biotope/biotope.hpp"
#include "render/gl.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

TEST_ON_BOTH("two simulations draw in turn, from any thread, what each draws alone") {
  const auto open_one = [&](const char* scene) {
    return Simulation(scene,
                      {.settings = {{"count", "216"}, {"look.trails", "0"}}, .backend = backend});
  };
  const Image alone = open_one("plasma").render(320, 240);
  Simulation plasma = open_one("plasma");
  Simulation pond = open_one("pond");
  plasma.render(320, 240);
  const Image other = pond.render(320, 240);
  Image again;
  std::jthread([&] { again = plasma.render(320, 240); }).join();
  CHECK((again.bytes == alone.bytes));
  CHECK((other.bytes != alone.bytes));
  CHECK(pond.render(50, 40).bytes.size() == 3 * 50 * 40);
  CHECK_CONTAINS(input_error([&] { pond.render(0, 40); }), "sides");
}

TEST_CASE("data-centre cards are told from those that draw") {
  CHECK(gl::is_compute_card("NVIDIA H100 80GB HBM3/PCIe/SSE2"));
  CHECK(gl::is_compute_card("NVIDIA H200/PCIe/SSE2"));
  CHECK_FALSE(gl::is_compute_card("NVIDIA GeForce RTX 4080/PCIe/SSE2"));
  CHECK_FALSE(gl::is_compute_card("Intel(R) Arc(TM) B2000"));
}

}  // namespace
}  // namespace biotope::test
