#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "bench/bench.hpp"

namespace biotope::bench {
namespace {

using Changes = std::vector<std::string>;

std::string with_count(int count) { return fmt::format("count={}", count); }

Running after(const Bench& bench, const std::string& scene, Changes changes, int seed, int steps) {
  changes.push_back(fmt::format("seed={}", seed));
  Running running = bench.start(scene, changes);
  running->advance(steps);
  return running;
}

bool balances(const Running& running) { return energy_books(running->measure()) == 0; }

/// Timed once the founders have grown up, and deaths and births are under way.
void step_cost(Bench& bench) {
  const int count = bench.emulated() ? 1000 : 200000;
  const int warm_up = bench.emulated() ? 4 : 600;
  constexpr int kSteps = 16;
  const int founders = count / 3 * 5;  // Two in five have starved by the end.
  const Running large = after(bench, "ocean", {with_count(founders)}, 1, warm_up);
  const Running small = after(bench, "ocean", {with_count(founders / 10)}, 1, warm_up);
  const Running foragers = after(bench, "foragers", {with_count(count)}, 1, warm_up / 4);
  const std::vector<double> seconds =
      bench.time_in_turns({[&] { large->advance(kSteps); }, [&] { small->advance(kSteps); },
                           [&] { foragers->advance(kSteps); }});
  bench.check(balances(large), "the energy ledger balances");

  const double living = large.metric("population");
  const double each = seconds[0] / kSteps / living;
  const double each_forager = seconds[2] / kSteps / foragers.metric("population");
  bench.report({"alive when timed", living});
  bench.report_timed({"a step", seconds[0] / kSteps * 1e3, "ms"});
  bench.report_timed({"a step of an organism", each * 1e9, "ns"});
  bench.report_timed({"a step of a forager", each_forager * 1e9, "ns"});
  const auto on_cpu = [&](Target target) {
    return bench.on_cpu() ? std::optional(target) : std::nullopt;
  };
  bench.report_timed({"organism against forager", each / each_forager, "x", on_cpu(at_most(2))});
  bench.report_timed({"ten times as many", seconds[0] / seconds[1], "x", on_cpu(at_most(13))});
}

void memory(Bench& bench) {
  constexpr int kSlots = 100000;
  const Running running = bench.start(
      "pond", {"food=0", "food_capacity=1", "count=1000", fmt::format("capacity={}", kSlots)});
  running->advance(1);
  bench.report({"memory, food apart", static_cast<double>(running.device().peak_bytes()) / kSlots,
                "bytes a slot", at_most(600)});
}

void survival(Bench& bench) {
  double alive = 0;
  double population = 0;
  bool balanced = true;
  for (int seed = 1; seed <= 10; ++seed) {
    const Running pond = after(bench, "pond", {}, seed, 50000);
    alive += pond.metric("population") > 0 ? 1 : 0;
    population += pond.metric("population") / 10;
    balanced = balanced && balances(pond);
  }
  bench.check(balanced, "every energy ledger balances");
  bench.report({"ponds alive at step 50,000", alive, "of 10 seeds", at_least(9)});
  bench.report({"their mean population", population});
}

void ocean(Bench& bench) {
  const Running running = bench.start("ocean");
  double least = HUGE_VAL;
  for (int step = 0; step < 25000; step += 100) {
    running->advance(100);
    least = std::min(least, running.metric("population"));
  }
  bench.check(balances(running), "the energy ledger balances");
  bench.report({"least population in 25,000 steps", least, "", at_least(1)});
  bench.report({"last population", running.metric("population")});
  bench.report({"births refused", running.metric("births_refused")});
}

constexpr int kPondSeeds = 5;

/// `side` is -1 where diet should fall below 0.25, and 1 where it should rise above 0.75.
void report_diet(Bench& bench, const std::string& food, Changes changes, double side) {
  changes.push_back(with_count(3000));
  Changes control = changes;
  control.emplace_back("heredity=false");
  double answered = 0;
  double evolved_mean = 0;
  double control_mean = 0;
  for (int seed = 1; seed <= kPondSeeds; ++seed) {
    const Running evolving = after(bench, "pond", changes, seed, 10000);
    const Running random = after(bench, "pond", control, seed, 10000);
    const double diet = evolving.metric("diet_mean");
    const bool alive = evolving.metric("population") > 0 && random.metric("population") > 0;
    const double lead = side * (diet - random.metric("diet_mean"));
    answered += alive && side * (diet - 0.5) > 0.25 && lead >= 0.1 ? 1 : 0;
    evolved_mean += diet / kPondSeeds;
    control_mean += random.metric("diet_mean") / kPondSeeds;
  }
  bench.report({"on " + food + ": diet answers", answered, "of 5 seeds", at_least(4)});
  bench.report({"on " + food + ": mean diet", evolved_mean});
  bench.report({"on " + food + ": without heredity", control_mean});
}

void diet(Bench& bench) {
  report_diet(bench, "plants", {}, -1);
  report_diet(bench, "carrion", {"plant_rate=0.1", "carrion_rate=0.7"}, 1);
}

void shores(Bench& bench) {
  double split = 0;
  double shares[2] = {};
  for (int seed = 1; seed <= kPondSeeds; ++seed) {
    const Running running = after(bench, "shores", {}, seed, 20000);
    const double percent = 100 / std::max(running.metric("population"), 1.0);
    const double herbivores = percent * running.metric("herbivores");
    const double carnivores = percent * running.metric("carnivores");
    // Genes drawn at random would put a quarter in each.
    split += std::min(herbivores, carnivores) > 35 ? 1 : 0;
    shares[0] += herbivores / kPondSeeds;
    shares[1] += carnivores / kPondSeeds;
  }
  bench.report({"over 35% of each kind", split, "of 5 seeds", at_least(4)});
  bench.report({"herbivores", shares[0], "%"});
  bench.report({"carnivores", shares[1], "%"});
}

void blight(Bench& bench) {
  constexpr int kEvery = 10000;
  double learnt = 0;
  for (int seed = 1; seed <= kPondSeeds; ++seed) {
    const Running seeing = after(bench, "blight", {}, seed, 0);
    const Running blind = after(bench, "blight", {"sees_food_type=false"}, seed, 0);
    bool halved = false;
    while (!halved && seeing->step() < 100000) {
      seeing->advance(kEvery);
      blind->advance(kEvery);
      halved = seeing.metric("population") > 0 &&
               2 * seeing.metric("rotten_share") < blind.metric("rotten_share");
    }
    learnt += halved ? 1 : 0;
    bench.report({fmt::format("seed {}: rotten meals at step {}", seed, seeing->step()),
                  100 * seeing.metric("rotten_share"),
                  fmt::format("% (blind: {:.1f}%)", 100 * blind.metric("rotten_share"))});
  }
  bench.report({"halved within 100,000 steps", learnt, "of 5 seeds", at_least(4)});
}

const Registered kOrganismsCases[] = {
    Registered({"organisms-step", kBenchmark,
                "The ocean, against foragers and against a tenth of itself", step_cost}),
    Registered({"organisms-memory", kBenchmark, "What a slot takes", memory}),
    Registered({"organisms-pond", kValidation, "The pond lives for 50,000 steps", survival}),
    Registered({"organisms-ocean", kValidation, "A large world does not die out", ocean}),
    Registered({"organisms-diet", kValidation,
                "Diet evolves toward the food, beyond what selection without heredity does", diet}),
    Registered({"organisms-shores", kValidation, "Two shores split one population in two", shores}),
    Registered({"organisms-blight", kValidation,
                "Organisms that see the type of food evolve to refuse the rotten", blight}),
};

}  // namespace
}  // namespace biotope::bench
