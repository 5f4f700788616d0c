#include "sim/foragers/metrics.hpp"

namespace biotope::foragers {
namespace {

/// Zero where there is nothing to divide by, as in an extinct world.
double ratio(double part, double whole) { return whole > 1e-9 ? part / whole : 0; }

}  // namespace

void add_metrics(Metrics& metrics, const Settings& settings, const Species& species,
                 const SumSpecies::Totals& sums, double diversity) {
  using enum SumSpecies::Sum;
  const std::string prefix = species.hunts() ? "predator_" : "";
  const auto add = [&](const std::string& name, auto value) {
    metrics.push_back({prefix + name, value});
  };
  const double* of = sums.of;
  const auto mean = [&](SumSpecies::Sum sum) { return ratio(of[sum], of[kLiving]); };
  const double dt = settings.motion.dt;

  add("population", static_cast<int64_t>(of[kLiving]));
  species.population.add_metrics(
      metrics, prefix, std::array{"starved", species.hunts() ? nullptr : "eaten", "removed"});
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

  const BrainLayout& layout = species.traits.layout;
  if (layout.neighbour != 0) add("neighbour_distance", mean(kNeighbourDistance));
  if (layout.neighbour != 0 || layout.sectors > 0) {
    const double squares =
        std::pow(SumSpecies::squares(settings.land.width, settings.social.sight), 2);
    add("dispersion_index", mean(kInSameSquare) - of[kLiving] / squares);
  }
  if (layout.kinship != 0) {
    add("relatedness", ratio(of[kNeighbourKinship] - of[kStrangerKinship],
                             of[kWithNeighbour] - of[kStrangerKinship]));
  }
  if (layout.predator != 0) add("flight", ratio(of[kFlight], of[kThreatened]));
  if (layout.signal == 0) return;
  const double giving = ratio(of[kFirstGiven], of[kPairs]);
  const auto spread = [&](SumSpecies::Sum sum, SumSpecies::Sum squares) {
    return std::sqrt(max(mean(squares) - mean(sum) * mean(sum), 0.0));
  };
  add("gift_share", ratio(of[kGiven], of[kFound]));
  add("specialisation",
      ratio(ratio(of[kBothGiven], of[kPairs]) - giving * giving, giving * (1 - giving)));
  add("signal_honesty", ratio(mean(kSignalHunger) - mean(kSignal) * mean(kHunger),
                              spread(kSignal, kSignalSquared) * spread(kHunger, kHungerSquared)));
}

}  // namespace biotope::foragers
