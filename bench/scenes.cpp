// Validations of every built-in scene.
#include "bench/soak.hpp"
#include "host/io/scene_file.hpp"

namespace biotope::bench {
namespace {

/// A GPU takes each scene at its own size.
void soak_scenes(Bench& bench) {
  const uint64_t steps = bench.emulated() ? 100 : 20'000;
  for (const std::string& name : built_in_scene_names()) {
    std::vector<std::string> changes;
    if (bench.on_cpu() || bench.emulated()) changes = shrunk(name, 2048);
    const double growth = soak(bench.start(name, changes), steps);
    bench.report({name, growth, "x the memory of the first half", at_most(1.1)});
  }
}

const Registered kSoak({"soak", kValidation, "20,000 steps of every scene, with flat memory",
                        soak_scenes});

}  // namespace
}  // namespace biotope::bench
