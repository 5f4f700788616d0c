#include <map>
#include <thread>

#include "biotope/biotope.hpp"
#include "render/gl.hpp"
#include "tests/support/trial.hpp"

namespace biotope::test {
namespace {

TEST_CASE("a picture can have captions, and can follow a creature") {
  const auto picture = [](std::map<std::string, std::string> settings) {
    settings.insert({{"count", "30"},
                     {"width", "3000"},
                     {"height", "3000"},
                     {"look.legend", "false"},
                     {"camera.span", "60"},
                     {"look.bloom", "0"}});
    Simulation pond("pond", {.settings = {settings.begin(), settings.end()}, .backend = "cpu"});
    pond.render(320, 200);
    pond.advance(1);
    return pond.render(320, 200).bytes;
  };
  const auto plain = picture({});
  CHECK(picture({{"look.title", "%s ##"}}) != plain);
  CHECK(picture({{"look.clock", "true"}}) != plain);
  CHECK(picture({{"look.scale_bar", "true"}}) != plain);
  CHECK(picture({{"look.plot", "Population"}}) != plain);
  CHECK_CONTAINS(input_error([&] { picture({{"look.plot", "populaton"}}); }), "did you mean");
  const auto red_in_the_middle = [](const auto& bytes) { return bytes[3 * (100 * 320 + 160)]; };
  CHECK(red_in_the_middle(picture({{"camera.follow", "true"}})) > red_in_the_middle(plain) + 15);
}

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
