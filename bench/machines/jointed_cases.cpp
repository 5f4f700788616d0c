#include <algorithm>
#include <numeric>

#include "bench/behaviour.hpp"
#include "bench/machines/box2d_jointed.hpp"
#include "sim/machines/tables.hpp"

namespace biotope::bench {
namespace {

namespace jointed = machines::jointed;

constexpr uint32_t kRaceSteps = 600;

std::vector<jointed::Box2dRace> races_in(Snapshot state) {
  const auto settings = read_settings<machines::Settings>(state.scene);
  const jointed::Course course = jointed::lay_out(settings, machines::course_number_in(state));
  const auto genomes = jointed::view_of<jointed::Genomes>(state.table("trials"));
  std::vector<jointed::Box2dRace> races;
  races.reserve(settings.count);
  for (Index row = 0; row < settings.count; ++row)
    races.emplace_back(genomes, row, settings, course);
  return races;
}

/// Both sides take the same bodies through the same stretches of one trial, with four sweeps.
void jointed_speed(Bench& bench) {
  constexpr int kTurns = 9;
  const Index count = bench.emulated() ? 32 : 256;
  const uint32_t stretch = bench.emulated() ? 2 : kRaceSteps / (kTurns + 2);
  const Running ours = bench.start("machines-jointed", {fmt::format("count={}", count)}, 1);
  for (const uint64_t generation : {0, 40}) {
    if (!bench.emulated()) ours->advance(generation * kRaceSteps - ours->step());
    if (bench.emulated() && generation > 0) return;
    std::vector<jointed::Box2dRace> theirs = races_in(ours->snapshot());
    const auto run_box2d = [&] {
      for (jointed::Box2dRace& race : theirs) race.advance(stretch, 4, 1);
    };
    const auto seconds = bench.time_in_turns({[&] { ours->advance(stretch); }, run_box2d}, kTurns);
    const Snapshot state = ours->snapshot();
    const auto distances = state.table("trials").column("distance").plane<float>();
    double their_total = 0;
    for (const jointed::Box2dRace& race : theirs) their_total += race.distance();
    const std::string name = fmt::format("generation {}", generation + 1);
    bench.check(std::abs(std::reduce(distances.begin(), distances.end(), 0.0) - their_total) <=
                    0.2 * their_total,
                name + ": the distance covered is within 20% of that in Box2D");
    bench.report_timed({name, count * stretch / seconds[0], "creature-steps/s"});
    bench.report_timed({name + ", over Box2D", seconds[1] / seconds[0], "x", at_least(10)});
  }
}

/// Each generation has a new course, so each of the last ten champions is set against the best
/// founder on its own course.
void jointed_evolution(Bench& bench) {
  constexpr Index kGenerations = 60;
  constexpr Index kLast = 10;
  for (const int seed : kFreshSeeds) {
    const Running run = start_seeded(bench, "machines-jointed", seed, {"count=1024"});
    run->advance(uint64_t{kGenerations} * kRaceSteps);
    Snapshot end = run->snapshot();
    const auto settings = read_settings<machines::Settings>(end.scene);
    const auto champions = jointed::view_of<jointed::Champions>(end.table("champions"));
    double evolved = 0;
    double founder = 0;
    double in_box2d = 0;
    for (Index row = kGenerations - kLast; row < kGenerations; ++row) {
      const uint32_t course = champions.course[row];
      const Running founders = start_seeded(bench, "machines-jointed", seed,
                                            {"count=1024", fmt::format("course={}", course)});
      founders->advance(kRaceSteps);
      jointed::Box2dRace race(champions.genomes, row, settings, jointed::lay_out(settings, course));
      race.advance(kRaceSteps);
      evolved += champions.distance[row];
      founder += founders.metric("best_distance");
      in_box2d += race.distance();
    }
    bench.report({of_seed(seed, "champions"), evolved / kLast, "m"});
    bench.report({of_seed(seed, "over the best founder"), evolved / founder, "x", at_least(3)});
    bench.report({of_seed(seed, "share of that distance in Box2D"), in_box2d / evolved});
    bench.report({of_seed(seed, "body plans in the map"), run.metric("body_plans"), "of 35"});
    const auto map = jointed::view_of<jointed::EliteMap>(end.table("map"));
    bench.report({of_seed(seed, "the best without wheels"),
                  *std::max_element(map.distance, map.distance + jointed::kSegmentCounts), "m"});
  }
}

const Registered kJointedCases[] = {
    Registered({"machines-jointed", kBenchmark, "Jointed machines on one core, against Box2D",
                jointed_speed}),
    Registered({"machines-jointed-evolution", kValidation,
                "Champions against the best founder, over steps and gaps", jointed_evolution})};

}  // namespace
}  // namespace biotope::bench
