// What a frame costs: the step, the filling of the instance buffer, and the drawing.
#include "bench/suite/drawn_plasma.hpp"

namespace biotope::bench {
namespace {

void time_frames(Bench& bench) {
  const HeadlessContext context(bench.on_cpu() ? -1 : 0);
  // Only a GPU that does both the steps and the drawing is held to the aim.
  const bool all_on_gpu = !bench.on_cpu() && !bench.emulated() && !gl::is_software();
  const Index count = all_on_gpu ? 1 << 20 : bench.emulated() ? 1 << 11 : 1 << 16;
  DrawnPlasma plasma(bench, count, all_on_gpu ? Vec2(1920, 1080) : Vec2(1280, 720));

  // Enough at a time that each turn has its share of rebuilt neighbour lists.
  const uint64_t steps = bench.emulated() ? 1 : 32;
  const auto seconds = bench.time_in_turns(
      {[&] { plasma.world().advance(steps); }, [&] { plasma.fill(); }, [&] { plasma.draw(); }},
      all_on_gpu ? 21 : 5);
  bench.check(plasma.shows_the_cube(), kFrameCheck);
  const double step_seconds = seconds[0] / static_cast<double>(steps);
  bench.report({"particles", static_cast<double>(count)});
  bench.report_timed({"step", 1e3 * step_seconds, "ms"});
  bench.report_timed({"fill", 1e3 * seconds[1], "ms"});
  bench.report_timed({gl::is_software() ? "draw in software" : "draw", 1e3 * seconds[2], "ms"});
  bench.report_timed({"frames a second", 1 / (step_seconds + seconds[1] + seconds[2]), "",
                      all_on_gpu ? std::optional(at_least(60)) : std::nullopt});
}

const Registered frame({"frame", kBenchmark,
                        "A step of plasma, filling its instances, and drawing them", time_frames});

}  // namespace
}  // namespace biotope::bench
