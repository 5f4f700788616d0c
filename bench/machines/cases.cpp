#include <algorithm>

#include <fmt/format.h>

#include "bench/bench.hpp"
#include "bench/machines/box2d_trial.hpp"
#include "bench/machines/hand_built.hpp"
#include "sim/machines/tables.hpp"

namespace biotope::bench {
namespace {

using machines::Box2dTrial;
using machines::Design;
using machines::Settings;

constexpr uint32_t kTrialSteps = 800;

template <class T>
double total(const TableData& table, const char* column) {
  double sum = 0;
  for (const T value : table.column(column).plane<T>()) sum += value;
  return sum;
}

std::vector<Box2dTrial> rebuilt(const Snapshot& snapshot) {
  const auto settings = read_settings<Settings>(snapshot.scene);
  const machines::Course course = settings.lay_out(machines::course_number_in(snapshot));
  std::vector<Box2dTrial> trials;
  for (const Design& design : machines::designs_in(snapshot.table("trials"))) {
    trials.emplace_back(design, settings, course);
  }
  return trials;
}

/// Both sides take the same bodies through the same stretches of one trial. Box2D is held to our
/// four sweeps and one position pass, which is faster than the 8 and 3 that it advises.
void race(Bench& bench, const std::string& name, const std::string& scene, uint32_t generations) {
  constexpr int kTurns = 9;
  const Index count = bench.emulated() ? 32 : 256;
  const uint32_t stretch = bench.emulated() ? 8 : kTrialSteps / (kTurns + 2);
  const Running ours = bench.start(scene, {fmt::format("count={}", count)}, 1);
  if (!bench.emulated()) ours->advance(uint64_t{generations} * kTrialSteps);
  std::vector<Box2dTrial> theirs = rebuilt(ours->snapshot());

  const auto run_box2d = [&] {
    for (Box2dTrial& trial : theirs) trial.advance(stretch, {4, 1});
  };
  const auto seconds = bench.time_in_turns({[&] { ours->advance(stretch); }, run_box2d}, kTurns);

  double their_meals = 0;
  for (const Box2dTrial& trial : theirs) their_meals += trial.meals();
  const double our_meals = total<float>(ours->snapshot().table("trials"), "meals");
  bench.check(std::abs(our_meals - their_meals) <= 0.2 * their_meals,
              name + ": the meals eaten are within 20% of those in Box2D");
  bench.report_timed({name, count * stretch / seconds[0], "creature-steps/s"});
  bench.report_timed({name + "_box2d", count * stretch / seconds[1], "creature-steps/s"});
  bench.report_timed({name + "_speed_up", seconds[1] / seconds[0], "x", at_least(10)});
}

void speed(Bench& bench) {
  race(bench, "founders", "machines", 0);
  race(bench, "evolved", "machines", 15);
  race(bench, "hills", "machines-hills", 15);
}

void scale(Bench& bench) {
  const Index count = bench.emulated() ? 20'000 : 100'000;
  const uint32_t steps = bench.emulated() ? 1 : 20;
  const Running world = bench.start(
      "machines", {fmt::format("count={}", count), fmt::format("trial_steps={}", steps)});
  const double seconds = bench.time_in_turns({[&] { world->advance(steps); }}, 3)[0];
  bench.check(world.metric("generation") >= 1 && world.metric("mean_wheels") > 0,
              "generations are ranked and bred");
  bench.report_timed({"rate", static_cast<double>(count) * steps / seconds, "creature-steps/s"});
  bench.report({"memory", static_cast<double>(world.device().peak_bytes()) / count, "bytes/trial",
                at_most(1500)});
}

struct Evolved {
  double first_meals = 0;  ///< Of the best founder.
  double last_meals = 0;   ///< Of the last ten champions, on average.
  double least_meals = 0;  ///< Of the worst of those.
  double most_meals = 0;   ///< Of any champion.
  double box2d_meals = 0;  ///< Of the last ten, rebuilt, on the courses that they won on.
  double first_mean = 0;   ///< Of whole generations.
  double last_mean = 0;
};

Evolved evolve(const Bench& bench, const std::string& scene, int seed, bool blind) {
  constexpr Index kGenerations = 60;
  constexpr Index kLast = 10;
  const Running world = bench.start(
      scene, {"count=1024", fmt::format("seed={}", seed), fmt::format("blind={}", blind)});
  world->advance(uint64_t{kGenerations} * kTrialSteps);
  const Snapshot end = world->snapshot();
  const auto settings = read_settings<Settings>(end.scene);
  const TableData& champions = end.table("champions");
  const auto meals = champions.column("meals").plane<uint32_t>();
  const auto means = champions.column("mean_meals").plane<double>();

  Evolved evolved{.first_meals = static_cast<double>(meals.front()),
                  .least_meals = static_cast<double>(std::ranges::min(meals.last(kLast))),
                  .most_meals = static_cast<double>(std::ranges::max(meals)),
                  .first_mean = means.front(),
                  .last_mean = means.back()};
  for (Index row = kGenerations - kLast; row < kGenerations; ++row) {
    Box2dTrial trial(machines::design_in(champions, row), settings,
                     settings.lay_out(champions.column("course").plane<uint32_t>()[row]));
    trial.advance(kTrialSteps);
    evolved.last_meals += static_cast<double>(meals[row]) / kLast;
    evolved.box2d_meals += static_cast<double>(trial.meals()) / kLast;
  }
  return evolved;
}

void validate_evolution(Bench& bench, const std::string& scene) {
  double successes = 0;
  for (int seed = 1; seed <= 5; ++seed) {
    const Evolved sighted = evolve(bench, scene, seed, false);
    const Evolved blind = evolve(bench, scene, seed, true);
    const auto named = [seed](const char* name) { return fmt::format("seed_{}_{}", seed, name); };
    successes += sighted.least_meals >= 6 ? 1 : 0;
    bench.report({named("best_founder"), sighted.first_meals, "meals"});
    bench.report({named("last_champions"), sighted.last_meals, "meals"});
    bench.report({named("mean_founder"), sighted.first_mean, "meals"});
    bench.report({named("mean_at_end"), sighted.last_mean, "meals"});
    bench.report({named("blind_share"), blind.last_meals / sighted.last_meals, "", at_most(0.5)});
    bench.report({named("blind_record"), blind.most_meals, "meals"});
    bench.report(
        {named("box2d_share"), sighted.box2d_meals / sighted.last_meals, "", at_least(2.0 / 3)});
  }
  bench.report({"seeds_with_6_meals", successes, "of 5", at_least(4)});
}

const Registered speed_case({"machines", kBenchmark,
                             "Creature-steps a second on one core, against Box2D", speed});
const Registered scale_case({"machines-scale", kBenchmark, "Speed and memory with 100,000 trials",
                             scale});
const Registered flat_case({"machines-evolution", kValidation,
                            "Champions chase food, need their senses, and work in Box2D too",
                            [](Bench& bench) { validate_evolution(bench, "machines"); }});
const Registered hills_case({"machines-evolution-hills", kValidation, "The same on uneven ground",
                             [](Bench& bench) { validate_evolution(bench, "machines-hills"); }});

}  // namespace
}  // namespace biotope::bench
