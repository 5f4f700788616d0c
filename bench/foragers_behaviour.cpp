// Herds, cycles, giving and trails, each beside a control that lacks its cause.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "bench/behaviour.hpp"
#include "sim/foragers/settings.hpp"

namespace biotope::bench {
namespace {

/// The variance over the mean of the counts in squares, without those along the map's edge, where
/// creatures also gather because they can go no further.
double dispersion_inland(const Snapshot& state) {
  const auto settings = read_settings<foragers::Settings>(state.scene);
  const auto squares = static_cast<int>(std::lround(settings.land.width / settings.social.sight));
  const TableData& creatures = state.table("creatures");
  std::vector<double> counts(static_cast<size_t>(squares - 2) * (squares - 2));
  for (const Index row : creatures.rows_by_id()) {
    const auto square = [&](uint32_t axis) {
      return static_cast<int>(creatures.column("position").plane<float>(axis)[row] /
                              settings.land.width * static_cast<float>(squares)) -
             1;
    };
    if (min(square(0), square(1)) >= 0 && max(square(0), square(1)) < squares - 2)
      ++counts[square(1) * (squares - 2) + square(0)];
  }
  const double total = std::reduce(counts.begin(), counts.end());
  return std::inner_product(counts.begin(), counts.end(), counts.begin(), 0.0) / total -
         total / static_cast<double>(counts.size());
}

void herds(Bench& bench) {
  for (const int seed : kFreshSeeds) {
    const Running run = start_seeded(bench, "herds", seed, {"count=1000"});
    const Running control = start_seeded(bench, "herds", seed, {"count=1000", "confusion=0"});
    bench.report({of_seed(seed, "dispersion index"), settled(run, 40000).at("dispersion_index"), "",
                  at_least(3)});
    bench.report({of_seed(seed, "away from the edges"), dispersion_inland(run->snapshot())});
    bench.report({of_seed(seed, "without confusion"),
                  settled(control, 40000).at("dispersion_index"), "", at_most(1.5)});
  }
}

/// How many times a series falls to half of a peak, having risen to twice the trough before.
double twofold_cycles(const std::vector<double>& series) {
  double cycles = 0;
  bool rising = false;
  double extreme = series.front();
  bool has_risen = false;
  for (const double value : series) {
    extreme = rising ? std::max(extreme, value) : std::min(extreme, value);
    if (rising ? value > extreme / 2 : value < extreme * 2 || value == 0) continue;
    cycles += rising && has_risen ? 1 : 0;
    rising = !rising;
    has_risen = true;
    extreme = value;
  }
  return cycles;
}

/// The shift of the second series, in samples, at which its changes best follow those of the first.
int lag_of(const std::vector<double>& first, const std::vector<double>& second, int most) {
  const auto agreement = [&](int lag) {
    double sum = 0;
    for (int i = most + 1; i + most < std::ssize(first); ++i)
      sum += (first[i] - first[i - 1]) * (second[i + lag] - second[i + lag - 1]);
    return sum;
  };
  int best = -most;
  for (int lag = -most; lag <= most; ++lag) best = agreement(lag) > agreement(best) ? lag : best;
  return best;
}

void cycles(Bench& bench) {
  constexpr int kEvery = 50;
  for (const int seed : kFreshSeeds) {
    const Running run = start_seeded(bench, "predators", seed, {"count=1000"});
    const Running control =
        start_seeded(bench, "predators", seed, {"count=1000", "predator.share=0"});
    std::vector<double> prey;
    std::vector<double> hunters;
    std::vector<double> alone;
    while (run->step() < 50000) {
      run->advance(kEvery);
      const Metrics now = run->measure();
      prey.push_back(now.at("population"));
      hunters.push_back(now.at("predator_population"));
      if (run->step() > 15000) continue;
      control->advance(kEvery);
      alone.push_back(control.metric("population"));
    }
    const Metrics end = run->measure();
    const double refused = end.at("births_refused") + end.at("predator_births_refused");
    bench.report({of_seed(seed, "fewest of either"),
                  std::min(std::ranges::min(prey), std::ranges::min(hunters)), "", at_least(1)});
    bench.report({of_seed(seed, "twofold cycles of both"),
                  std::min(twofold_cycles(prey), twofold_cycles(hunters)), "", at_least(5)});
    bench.report({of_seed(seed, "predators lag by"), 1.0 * kEvery * lag_of(prey, hunters, 16),
                  "steps", at_least(kEvery)});
    bench.report({of_seed(seed, "births refused"),
                  100 * refused / (end.at("births") + end.at("predator_births")), "%", at_most(1)});
    bench.report({of_seed(seed, "cycles in 15,000 steps without predators"), twofold_cycles(alone),
                  "", at_most(0)});
  }
}

void commons(Bench& bench) {
  for (const int seed : kFreshSeeds) {
    const Metrics kin = settled(start_seeded(bench, "commons", seed, {"count=700"}), 20000);
    const Metrics strangers =
        settled(start_seeded(bench, "commons", seed, {"count=700", "birthplace=random"}), 20000);
    bench.report({of_seed(seed, "relatedness"), kin.at("relatedness")});
    bench.report({of_seed(seed, "gift share"), kin.at("gift_share"), "", at_least(0.3)});
    bench.report(
        {of_seed(seed, "when born far away"), strangers.at("gift_share"), "", at_most(0.1)});
  }
}

void trails(Bench& bench) {
  for (const int seed : kFreshSeeds) {
    const auto meals = [&](const char* smell) {
      return settled(start_seeded(bench, "trails", seed, {"count=800", smell}), 10000)
          .at("meal_rate");
    };
    bench.report({of_seed(seed, "meals with smell, over without"),
                  meals("smell=true") / meals("smell=false"), "x", at_least(1.3)});
  }
}

const Registered kForagersBehaviourCases[] = {
    Registered(
        {"foragers-herds", kValidation, "Herding, against predators that are not confused", herds}),
    Registered({"foragers-cycles", kValidation, "Cycles of predators and prey, against prey alone",
                cycles}),
    Registered({"foragers-commons", kValidation, "Giving among kin, against giving among strangers",
                commons}),
    Registered({"foragers-trails", kValidation,
                "Following scent, against creatures that cannot smell", trails})};

}  // namespace
}  // namespace biotope::bench
