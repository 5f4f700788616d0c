// What evolves in the foragers world, against controls.
#include <fmt/format.h>
#include <algorithm>

#include "bench/behaviour.hpp"
#include "sim/agents/heredity.hpp"
#include "sim/foragers/settings.hpp"

namespace biotope::bench {
namespace {

using Changes = std::vector<std::string>;

constexpr int kSeeds = 5;

/// Reports some metrics' mean over the seeds, and its standard error.
void report_means(Bench& bench, const std::string& label, const std::vector<Metrics>& runs,
                  const std::vector<std::string>& names) {
  const auto count = static_cast<double>(runs.size());
  for (const std::string& name : names) {
    double mean = 0;
    double variance = 0;
    for (const Metrics& run : runs) mean += run.at(name) / count;
    for (const Metrics& run : runs) variance += std::pow(run.at(name) - mean, 2) / (count - 1);
    bench.report({fmt::format("{}: {}", label, name), mean,
                  fmt::format("+- {:.2g}", std::sqrt(variance / count))});
  }
}

void compare(Bench& bench, const std::string& label, const std::string& scene,
             const Changes& changes, uint64_t steps, const std::vector<std::string>& names) {
  std::vector<Metrics> runs;
  for (int seed = 1; seed <= kSeeds; ++seed) {
    runs.push_back(settled(start_seeded(bench, scene, seed, changes), steps));
  }
  report_means(bench, label, runs, names);
}

void evolution(Bench& bench) {
  for (int seed = 1; seed <= kSeeds; ++seed) {
    const Running evolving = start_seeded(bench, "foragers", seed, {"count=2000"});
    const Running control = start_seeded(bench, "foragers", seed, {"count=2000", "heredity=false"});
    while (evolving->step() < 18000 && evolving.metric("alignment") < 0.7) evolving->advance(100);
    const auto label = [&](const char* what) { return fmt::format("seed {}: {}", seed, what); };
    bench.report(
        {label("alignment passes 0.7 at"), static_cast<double>(evolving->step()), "steps"});
    const double alignment = settled(evolving, 20000).at("alignment");
    const Metrics baseline = settled(control, 20000);
    bench.report({label("alignment at 20,000"), alignment, "", at_least(0.7)});
    bench.report(
        {label("above the control"), alignment - baseline.at("alignment"), "", at_least(0.3)});
    bench.report({label("control's population"), baseline.at("population"), "", at_least(1000)});
  }
}

void classic(Bench& bench) {
  std::vector<Metrics> early;
  std::vector<Metrics> late;
  double rise = 0;
  for (int seed = 1; seed <= kSeeds; ++seed) {
    const Running run = start_seeded(bench, "foragers-classic", seed, {});
    early.push_back(settled(run, 36000));
    late.push_back(settled(run, 300000));
    rise += (late.back().at("alignment") - early.back().at("alignment")) / kSeeds;
  }
  report_means(bench, "step 36,000", early, {"alignment"});
  report_means(bench, "step 300,000", late, {"alignment"});
  bench.report({"rise in alignment", rise, "", at_least(0.1)});
}

/// How many prey are eaten in the next 120 steps, while none is born and none starves.
double eaten_soon(const Bench& bench, Snapshot state, bool random_prey) {
  for (const std::string prefix : {"", "predator."}) {
    state.scene.settings[prefix + "starvation"].value = 0.0;
    state.scene.settings[prefix + "meals_per_child"].value = int64_t{1000000};
  }
  const BrainShape shape = read_settings<foragers::Settings>(state.scene).creatures.brain;
  TableData& brains = state.table("brains");
  for (Index slot = 0; random_prey && slot < brains.rows; ++slot) {
    Random random(state.scene.seed, state.clock.step, slot, kBrainStream);
    randomise(shape, Genome::in(brains.column("weights"), slot), random);
  }
  const Running run = bench.start(state);
  const double before = run.metric("deaths_eaten");
  run->advance(120);
  return run.metric("deaths_eaten") - before;
}

void predators(Bench& bench) {
  int coexisting = 0;
  for (int seed = 1; seed <= kSeeds; ++seed) {
    const Running run =
        start_seeded(bench, "chase", seed, {"count=2000", "floor=0", "predator.floor=0"});
    std::vector<double> hunters;
    double evolved = 0;
    double random = 0;
    while (run->step() < 50000) {
      run->advance(250);
      hunters.push_back(run.metric("predator_population"));
      if (run->step() <= 40000 || run->step() % 1000 != 0) continue;
      evolved += eaten_soon(bench, run->snapshot(), false);
      random += eaten_soon(bench, run->snapshot(), true);
    }
    if (run.metric("population") == 0 || hunters.back() == 0) continue;
    ++coexisting;
    const auto [fewest, most] = std::ranges::minmax(hunters);
    bench.report({fmt::format("seed {}: fewest predators", seed), fewest});
    bench.report({fmt::format("seed {}: most predators", seed), most});
    bench.report({fmt::format("seed {}: evolved prey eaten, over random", seed), evolved / random,
                  "", at_most(0.5)});
  }
  bench.report({"seeds where both live for 50,000 steps", static_cast<double>(coexisting), "of 5",
                at_least(4)});
}

void learning(Bench& bench) {
  const std::vector<std::string> names{"alignment", "meal_rate"};
  const std::string count = "count=300";
  compare(bench, "reinforce", "learners", {count}, 20000, names);
  compare(bench, "exploring, not learning", "learners", {count, "learning_rate=0"}, 20000, names);
  compare(bench, "evolution, as long-lived", "learners", {count, "learning=evolution"}, 20000,
          names);
  compare(bench, "evolution, short-lived", "foragers", {count}, 20000, names);
}

void variants(Bench& bench) {
  const std::string count = "count=2000";
  const std::string control = "heredity=false";
  compare(bench, "oases", "oases", {count}, 10000, {"population", "alignment", "fertility"});
  compare(bench, "oases, control", "oases", {count, control}, 10000,
          {"population", "alignment", "fertility"});
  compare(bench, "sexual", "crossover", {count}, 10000, {"alignment", "meal_rate", "diversity"});
  compare(bench, "asexual", "crossover", {count, "reproduction=asexual"}, 10000,
          {"alignment", "meal_rate", "diversity"});
}

const Registered kForagersEvolutionCases[] = {
    Registered(
        {"foragers-evolution", kValidation, "Against children with random brains", evolution}),
    Registered({"foragers-classic", kValidation, "The small habitat's slow rise", classic}),
    Registered({"foragers-predators", kValidation, "Coexistence, and prey that flee", predators}),
    Registered({"foragers-learning", kValidation, "Policy gradient against evolution", learning}),
    Registered({"foragers-variants", kValidation, "Oases and crossover", variants})};

}  // namespace
}  // namespace biotope::bench
