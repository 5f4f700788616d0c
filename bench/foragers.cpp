// The speed and size of the foragers world.
#include <algorithm>
#include <random>

#include <fmt/format.h>

#include "bench/bench.hpp"
#include "bench/plain_brains.hpp"
#include "bench/with_backend.hpp"
#include "host/io/scene_file.hpp"
#include "sim/engine/registry.hpp"

namespace biotope::bench {
namespace {

void brains(Bench& bench) {
  const Index count = bench.emulated() ? 8192 : bench.on_cpu() ? 131072 : 1 << 20;
  std::vector<PlainBrain> plain = plain_brains(count);
  const auto device = bench.open(1);
  const Brains ours = tiled_copy(*device, plain);
  // On the GPU a tenth of the slots are vacant, which costs bandwidth and saves no time.
  std::vector<uint8_t> vacant(count);
  std::mt19937 random(2);
  for (uint8_t& flag : vacant) flag = !bench.on_cpu() && random() % 10 == 0 ? 1 : 0;
  const Buffer<uint8_t> flags(*device, vacant);
  const auto seconds = bench.time_in_turns(
      {[&] { think_plainly(plain); },
       [&] {
         with_backend(*device, [&](auto& on) { think(on, ours.view(), flags.data()); });
         device->wait();
       }},
      21);
  bench.check(largest_error(*device, ours, plain, vacant) < 1e-5,
              "every output is within 1e-5 of the plain pass");
  bench.report_timed({"plain pass, one core", seconds[0] / count * 1e9, "ns an agent"});
  bench.report_timed({"our pass", seconds[1] / count * 1e9, "ns an agent"});
  bench.report_timed({"speed-up", seconds[0] / seconds[1], "x", at_least(12)});
}

/// Evolved creatures eat and collide most, so they are the dearest to step.
Running evolved_world(const Bench& bench, const Snapshot& brains, Index count) {
  Scene scene = *built_in_scene("foragers");
  scene.settings["count"].value = int64_t{count};
  SetUp context{&brains};
  Running running = bench.start(world_type(scene.world).set_up(resolve(scene).scene(), context), 1);
  running->advance(bench.emulated() ? 4 : 64);
  return running;
}

Snapshot evolved_brains(const Bench& bench) {
  const Running small = bench.start("foragers", {"count=1000"}, 1);
  small->advance(bench.emulated() ? 1 : 6000);
  return small->snapshot();
}

void step(Bench& bench) {
  const Index count = bench.emulated() ? 8192 : bench.on_cpu() ? 131072 : 1000000;
  const uint64_t steps = bench.on_cpu() ? 2 : 16;
  const Snapshot brains = evolved_brains(bench);
  const Running world = evolved_world(bench, brains, count);
  std::vector<PlainBrain> plain = plain_brains(count);
  const auto seconds =
      bench.time_in_turns({[&] { think_plainly(plain); }, [&] { world->advance(steps); }}, 21);
  bench.check(world.metric("population") > 0.99 * count && world.metric("meal_rate") > 0.5,
              "the world is full, and its creatures eat");
  const double each = seconds[1] / static_cast<double>(steps);
  if (!bench.on_cpu()) return bench.report_timed({"a step", each * 1e3, "ms", at_most(0.7)});
  bench.report_timed({"plain brain pass", seconds[0] / count * 1e9, "ns an agent"});
  bench.report_timed({"our whole step", each / count * 1e9, "ns an agent"});
  bench.report_timed({"speed-up", seconds[0] / each, "x", at_least(4.5)});
  world.device().set_profiling(true);
  world->advance(20);
  for (const StageTime& stage : world.device().take_stage_times()) {
    bench.report_timed({"  " + stage.name, stage.seconds / 20 / count * 1e9, "ns an agent"});
  }
}

void scaling(Bench& bench) {
  const Index count = bench.emulated() ? 1024 : 131072;
  const Snapshot brains = evolved_brains(bench);
  const Running small = evolved_world(bench, brains, count);
  const Running large = evolved_world(bench, brains, 10 * count);
  // Ten steps against one, so that both turns are as long and as exposed to a busy machine.
  const auto seconds =
      bench.time_in_turns({[&] { small->advance(10); }, [&] { large->advance(1); }}, 11);
  bench.check(large.metric("population") > 9.9 * count, "the larger world is full");
  bench.report_timed({fmt::format("time for {} over time for {}", 10 * count, count),
                      10 * seconds[1] / seconds[0], "x", at_most(13)});

  const Running bare = bench.start("foragers", {fmt::format("count={}", 131072), "food=0"}, 1);
  if (!bench.emulated()) bare->advance(1);
  bench.report({"memory, food apart", static_cast<double>(bare.device().peak_bytes()) / 131072,
                "bytes a slot", at_most(600)});
}

const Registered kForagersCases[] = {
    Registered({"foragers-brains", kBenchmark, "5-8-2 brains against a plain pass", brains}),
    Registered({"foragers-step", kBenchmark, "A whole step against a plain brain pass", step}),
    Registered({"foragers-scaling", kBenchmark, "Ten times the creatures, and memory", scaling})};

}  // namespace
}  // namespace biotope::bench
