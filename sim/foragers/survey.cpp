#include "sim/foragers/survey.hpp"

namespace biotope::foragers {
namespace {

/// Zero where there is nothing to divide by, as in an extinct world.
double ratio(double part, double whole) { return whole > 1e-9 ? part / whole : 0; }

}  // namespace

void add_metrics(Metrics& metrics, const Settings& settings, const Species& species,
                 const Survey::Totals& sums, double diversity) {
  using enum Survey::Sum;
  const std::string prefix = species.hunts() ? "predator_" : "";
  const auto add = [&](const std::string& name, auto value) {
    metrics.push_back({prefix + name, value});
  };
  const double* of = sums.of;
  const auto mean = [&](Survey::Sum sum) { return ratio(of[sum], of[kLiving]); };
  const double dt = settings.motion.dt;
  const CensusTotals census = species.population.census();

  add("population", static_cast<int64_t>(of[kLiving]));
  add("births", census.births);
  add("newcomers", census.newcomers);
  add("births_refused", census.refused);
  for (size_t cause = 0; cause < std::size(kDeathNames); ++cause) {
    if (species.hunts() && cause == static_cast<size_t>(Death::kEaten)) continue;
    add(std::string("deaths_") + kDeathNames[cause], census.deaths[cause]);
  }
  add("meal_rate", ratio(of[kFound], of[kAge]) / dt);
  add("alignment", mean(kAlignment));
  add("generation", mean(kGeneration));
  add("diversity", diversity);
  add("speed", mean(kSpeed));
  add("health", mean(kHealth));
  add("hunger", mean(kHunger));
  add("reward", mean(kReward));
  add("age", mean(kAge) * dt);
  add("fertility", mean(kFertility));

  const Wiring& wiring = species.traits.wiring;
  if (wiring.neighbour != 0) add("neighbour_distance", mean(kNeighbourDistance));
  if (wiring.predator != 0) add("flight", ratio(of[kFlight], of[kThreatened]));
  if (wiring.signal == 0) return;
  const double giving = ratio(of[kFirstGiven], of[kPairs]);
  const auto spread = [&](Survey::Sum sum, Survey::Sum squares) {
    return std::sqrt(greater(mean(squares) - mean(sum) * mean(sum), 0.0));
  };
  add("gift_share", ratio(of[kGiven], of[kFound]));
  add("specialisation",
      ratio(ratio(of[kBothGiven], of[kPairs]) - giving * giving, giving * (1 - giving)));
  add("signal_honesty", ratio(mean(kSignalHunger) - mean(kSignal) * mean(kHunger),
                              spread(kSignal, kSignalSquared) * spread(kHunger, kHungerSquared)));
}

}  // namespace biotope::foragers
