// What each look adds to a frame.
#include "bench/bench.hpp"

namespace biotope::bench {
namespace {

void time_looks(Bench& bench) {
  const std::string count = bench.emulated() ? "count=500" : "count=16384";
  const auto drawing = [&](const std::string& quality, std::vector<std::string> looks) {
    looks.insert(looks.begin(), {count, "look.shadows=false"});
    auto running = std::make_shared<Running>(bench.start("plasma", looks));
    return [running, quality] { return running->render(960, 540, {quality}); };
  };
  const auto plain = drawing("full", {});
  const auto light = drawing("light", {});
  const auto both = bench.time_in_turns({light, plain}, 3);
  bench.report_timed({"light quality", 1e3 * both[0], "ms"});
  bench.report_timed({"full quality, without shadows", 1e3 * both[1], "ms"});
  for (const std::string look : {"look.shadows=true", "look.depth_of_field=1", "look.surface=1",
                                 "look.streaks=1", "look.field=both", "look.colour=grain"}) {
    const auto with = drawing("full", {look});
    const auto seconds = bench.time_in_turns({plain, with}, 3);
    bench.check(with().bytes != plain().bytes, look + " changes the picture");
    bench.report_timed({look, seconds[1] / seconds[0], "times as long"});
  }
}

const Registered kLooks({"looks", kValidation, "What each look adds to a frame", time_looks});

}  // namespace
}  // namespace biotope::bench
