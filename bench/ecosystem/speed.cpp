#include <cmath>

#include <fmt/format.h>

#include "bench/bench.hpp"
#include "bench/ecosystem/plain_jar.hpp"
#include "host/cpu/isa.hpp"
#include "host/io/digest.hpp"

namespace biotope::bench {
namespace {

/// Steps after which the even scatter of the start has given way to patches and fronts.
constexpr int kWarmUp = 300;

Running warmed_up(const Bench& bench, int side, int steps) {
  Running running =
      bench.start("continent", {fmt::format("width={}", side), fmt::format("height={}", side)});
  running->advance(steps);
  return running;
}

void report_memory(Bench& bench, const Running& running, double cells) {
  bench.report({"memory", static_cast<double>(running.device().used_bytes()) / cells,
                "bytes a cell", at_most(32)});
}

void on_cpu(Bench& bench) {
  constexpr int kSide = 1024;
  constexpr int kSteps = 10;
  const Snapshot start = warmed_up(bench, kSide, kWarmUp)->snapshot();
  const Running one = bench.start(start, 1);
  const Running two = bench.start(start, 2);
  PlainJar plain(start);
  const uint64_t total = plain.total_mass();
  const std::vector<double> seconds =
      bench.time_in_turns({[&] { plain.advance(kSteps); }, [&] { one->advance(kSteps); },
                           [&] { two->advance(kSteps); }},
                          11);
  bench.check(plain.total_mass() == total && one.metric("total_mass") == static_cast<double>(total),
              "both versions keep the total mass");
  bench.check(digest(one->snapshot()) == digest(two->snapshot()), "two threads give the same bits");
  const double plants = static_cast<double>(plain.mass_of("plant")) / one.metric("plant_mass");
  bench.check(std::abs(plants - 1) < 0.1, "the plain version's plant mass is within 10%");

  const double to_nanoseconds = 1e9 / kSteps / kSide / kSide;
  bench.report_timed({"plain version", seconds[0] * to_nanoseconds, "ns a cell"});
  bench.report_timed({"one thread", seconds[1] * to_nanoseconds, "ns a cell"});
  bench.report_timed({"two threads", seconds[2] * to_nanoseconds, "ns a cell"});
  bench.report_timed({"one thread against plain", seconds[0] / seconds[1], "x",
                      at_least(active_isa() == Isa::kAvx512 ? 2 : 1.2)});
  bench.report_timed({"two threads against one", seconds[1] / seconds[2], "x", at_least(1.8)});
  report_memory(bench, one, kSide * kSide);
}

void on_gpu(Bench& bench) {
  const int side = bench.emulated() ? 128 : 4096;
  const int steps = bench.emulated() ? 16 : 64;
  const Running running = warmed_up(bench, side, bench.emulated() ? 0 : kWarmUp);
  const double total = running.metric("total_mass");
  const double seconds = bench.time_in_turns({[&] { running->advance(steps); }})[0];
  bench.check(running.metric("total_mass") == total, "the total mass is kept");
  bench.report_timed({"a step of 4096 x 4096", seconds / steps * 1e3, "ms", at_most(1)});
  report_memory(bench, running, side * side);
}

const Registered speed({"ecosystem-step", kBenchmark,
                        "The continent, on the CPU against a plain one-at-a-time version",
                        [](Bench& bench) { bench.on_cpu() ? on_cpu(bench) : on_gpu(bench); }});

}  // namespace
}  // namespace biotope::bench
