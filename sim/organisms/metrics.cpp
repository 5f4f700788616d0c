#include "sim/organisms/metrics.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace biotope::organisms {
namespace {

void add_ledger(Metrics& metrics, const SumBodies::Result& sums, const ColumnData& quanta) {
  metrics.push_back({"energy", sums.of[SumBodies::kEnergy] / kQuanta});
  for (uint32_t account = 0; account < kAccounts; ++account) {
    auto amount = static_cast<double>(quanta.plane<uint64_t>(account)[0]);
    if (account == kToUpkeep) amount += sums.of[SumBodies::kUpkeepPaid];
    if (account == kToWalls) amount += sums.of[SumBodies::kWallsPaid];
    metrics.push_back({kAccountNames[account], amount / kQuanta});
  }
}

}  // namespace

Metrics metrics_of(const State& state, const SumBodies::Result& sums,
                   const SumFood::Result& items) {
  using enum SumBodies::Sum;
  const auto count = [&](SumBodies::Sum sum) { return static_cast<int64_t>(sums.of[sum]); };
  const double living = std::max(sums.of[kLiving], 1.0);
  Metrics metrics{{"population", count(kLiving)},
                  {"herbivores", count(kHerbivores)},
                  {"carnivores", count(kCarnivores)},
                  {"generation", sums.of[kGeneration] / living}};
  if (state.encounters) metrics.push_back({"hunters", count(kHunters)});
  state.population.add_metrics(metrics, "", causes_of_death(state.settings));
  for (int gene = 0; gene < kGenes; ++gene) {
    const double mean = sums.of[kGeneSums + gene] / living;
    const double variance = sums.of[kGeneSquares + gene] / living - mean * mean;
    metrics.push_back({fmt::format("{}_mean", kGeneNames[gene]), mean});
    metrics.push_back({fmt::format("{}_sd", kGeneNames[gene]), std::sqrt(std::max(variance, 0.0))});
  }

  const TableData stored = state.books_table.download();
  const auto total = [&](const char* name, uint32_t plane = 0) {
    return static_cast<int64_t>(stored.column(name).plane<uint64_t>(plane)[0]);
  };
  int64_t recent_meals = -total("meal_marks", 0);
  for (uint32_t type = 0; type < kFoodTypes; ++type) {
    metrics.push_back({fmt::format("{}_food", kFoodTypeNames[type]), int64_t{items.of[type]}});
    metrics.push_back({fmt::format("{}_meals", kFoodTypeNames[type]), total("meals", type)});
    recent_meals += total("meals", type);
  }
  const auto recent_rotten = static_cast<double>(total("meals", kRotten) - total("meal_marks", 1));
  metrics.push_back(
      {"rotten_share", recent_rotten / static_cast<double>(std::max<int64_t>(recent_meals, 1))});
  metrics.push_back({"food_refused", total("food_refused")});
  add_ledger(metrics, sums, stored.column("energy_quanta"));
  return metrics;
}

}  // namespace biotope::organisms
