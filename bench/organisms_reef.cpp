#include <algorithm>

#include "bench/behaviour.hpp"

namespace biotope::bench {
namespace {

void reef(Bench& bench) {
  constexpr uint64_t kEvery = 250;
  for (const int seed : kFreshSeeds) {
    const Running run = start_seeded(bench, "reef", seed, {"count=2000"});
    uint64_t together = 0;
    uint64_t longest = 0;
    while (run->step() < 45000) {
      run->advance(kEvery);
      const Metrics now = run->measure();
      const bool both =
          std::min(now.at("hunters"), now.at("herbivores")) > 0.05 * now.at("population");
      together = both ? together + kEvery : 0;
      longest = std::max(longest, together);
    }
    bench.report({of_seed(seed, "hunters and herbivores both over 5%"),
                  static_cast<double>(longest), "steps on end", at_least(20000)});
    bench.report({of_seed(seed, "hunters at the end"),
                  100 * run.metric("hunters") / std::max(run.metric("population"), 1.0), "%"});
    // Bites still kill, so that some could count as hunters, but give nothing.
    const Metrics control =
        settled(start_seeded(bench, "reef", seed, {"count=1000", "prey_yield=0"}), 20000);
    bench.report({of_seed(seed, "hunters if prey yield nothing"),
                  100 * control.at("hunters") / control.at("population"), "%", at_most(5)});
  }
}

const Registered kReefCase({"organisms-reef", kValidation,
                            "Hunters arise from herbivores, and both persist", reef});

}  // namespace
}  // namespace biotope::bench
