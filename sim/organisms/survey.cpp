#include "sim/organisms/survey.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace biotope::organisms {
namespace {

void add_ledger(Metrics& metrics, const SurveyBodies::Result& sums, const ColumnData& quanta) {
  metrics.push_back({"energy", sums.of[SurveyBodies::kEnergy] / kQuanta});
  for (uint32_t account = 0; account < kAccounts; ++account) {
    auto amount = static_cast<double>(quanta.plane<uint64_t>(account)[0]);
    if (account == kToUpkeep) amount += sums.of[SurveyBodies::kUpkeepPaid];
    if (account == kToWalls) amount += sums.of[SurveyBodies::kWallsPaid];
    metrics.push_back({kAccountNames[account], amount / kQuanta});
  }
}

}  // namespace

Metrics metrics_of(const Pond& pond, const SurveyBodies::Result& sums,
                   const SurveyFood::Result& items) {
  using enum SurveyBodies::Sum;
  const auto count = [&](SurveyBodies::Sum sum) { return static_cast<int64_t>(sums.of[sum]); };
  const double living = std::max(sums.of[kLiving], 1.0);
  const CensusTotals census = pond.population.census();
  Metrics metrics{{"population", count(kLiving)},     {"herbivores", count(kHerbivores)},
                  {"carnivores", count(kCarnivores)}, {"generation", sums.of[kGeneration] / living},
                  {"births", census.births},          {"newcomers", census.newcomers},
                  {"births_refused", census.refused}};
  for (size_t cause = 0; cause < census.deaths.size(); ++cause) {
    metrics.push_back({fmt::format("deaths_{}", kDeathNames[cause]), census.deaths[cause]});
  }
  for (int gene = 0; gene < kGenes; ++gene) {
    const double mean = sums.of[kGeneSums + gene] / living;
    const double variance = sums.of[kGeneSquares + gene] / living - mean * mean;
    metrics.push_back({fmt::format("{}_mean", kGeneNames[gene]), mean});
    metrics.push_back({fmt::format("{}_sd", kGeneNames[gene]), std::sqrt(std::max(variance, 0.0))});
  }

  const TableData stored = pond.books_table.download();
  const auto total = [&](const char* name, uint32_t plane = 0) {
    return static_cast<int64_t>(stored.column(name).plane<uint64_t>(plane)[0]);
  };
  int64_t recent_meals = -total("meal_marks", 0);
  for (uint32_t fare = 0; fare < kFares; ++fare) {
    metrics.push_back({fmt::format("{}_food", kFareNames[fare]), int64_t{items.of[fare]}});
    metrics.push_back({fmt::format("{}_meals", kFareNames[fare]), total("meals", fare)});
    recent_meals += total("meals", fare);
  }
  const auto recent_rotten = static_cast<double>(total("meals", kRotten) - total("meal_marks", 1));
  metrics.push_back(
      {"rotten_share", recent_rotten / static_cast<double>(std::max<int64_t>(recent_meals, 1))});
  metrics.push_back({"food_refused", total("food_refused")});
  add_ledger(metrics, sums, stored.column("energy_quanta"));
  return metrics;
}

}  // namespace biotope::organisms
