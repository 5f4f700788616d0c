#include "bench/suite/drawn_plasma.hpp"
#include "bench/suite/trials.hpp"
#include "biotope/error.hpp"

namespace biotope::bench {
namespace {

Workload drawn_frame(const Bench& bench, Index size) {
  struct InContext {
    HeadlessContext context;
    std::optional<DrawnPlasma> plasma;

    explicit InContext(int gpu) : context(gpu) {}
  };
  std::shared_ptr<InContext> held;
  try {
    held = std::make_shared<InContext>(bench.on_cpu() ? -1 : 0);
  } catch (const RunError& no_gl) {
    throw InputError(no_gl.what());
  }
  held->plasma.emplace(bench, size, Vec2(1280, 720));
  return {.run =
              [=] {
                const Stopwatch watch;
                held->plasma->fill();
                held->plasma->draw();
                return watch.seconds();
              },
          .verify = [=] { require(held->plasma->shows_the_cube(), kFrameCheck); },
          .items = static_cast<double>(size),
          .memory = held->plasma->world().device().used_bytes()};
}

}  // namespace

std::vector<Trial> frame_trials() {
  return {{"drawn-frame", "particles", kFrameCheck, {16384, 131072, 1048576}, 0, drawn_frame}};
}

}  // namespace biotope::bench
