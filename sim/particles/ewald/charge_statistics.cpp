#include "sim/particles/ewald/charge_statistics.hpp"

#include <algorithm>
#include <numbers>

namespace biotope::particles {
namespace {

constexpr Index kSamples = 128;

/// Bounds on the RMS field, as multiples of that of a charge one mean spacing away. A perfect
/// lattice has no field but will not stay perfect, and close pairs at the start will not stay
/// close.
constexpr double kWeakestField = 0.05;
constexpr double kStrongestField = 1.5;

}  // namespace

ChargeStatistics::ChargeStatistics(const State& state, const ChargeSums& sums, float min_distance)
    : sums_(sums),
      mean_density_((sums.squares > 0 ? sums.squares * sums.squares / sums.fourth_powers
                                      : std::max<double>(state.count, 1)) /
                    state.box.volume()) {
  const float range = std::ranges::min(state.box.length) / 2;
  rule_ = SampleField{state,
                      std::min(kSamples, state.count),
                      divide_up<Index>(state.count, 1024),
                      range,
                      static_cast<float>(std::min<double>(2 / std::cbrt(mean_density_), range)),
                      min_distance,
                      nullptr};
}

EwaldSystem ChargeStatistics::conclude(std::span<const FieldSample> parts,
                                       double short_reach) const {
  double forces2 = 0;
  double neighbours = 0;
  double squares = 0;
  for (size_t sample = 0; sample < rule_.samples; ++sample) {
    const auto slices = parts.subspan(sample * rule_.slices, rule_.slices);
    const double q2 = double{slices[0].charge} * slices[0].charge;
    glm::dvec3 field(0);
    for (const FieldSample& slice : slices) {
      field += slice.field;
      neighbours += q2 * slice.squares_nearby;
    }
    forces2 += q2 * glm::dot(field, field);
    squares += q2;
  }
  double crowding = 1;
  double field = 0;
  if (squares > 0 && std::isfinite(forces2 + neighbours)) {
    const double ball = 4 * std::numbers::pi / 3 * std::pow(rule_.nearby, 3);
    crowding =
        std::max(neighbours / squares / ball / (sums_.squares / rule_.state.box.volume()), 1.0);
    field = std::sqrt(forces2 / squares / (sums_.fourth_powers / sums_.squares));
  }
  const double density = crowding * mean_density_;
  const double usual = std::pow(density, 2.0 / 3);
  return {
      rule_.state.box,
      std::max<double>(rule_.state.count, 1),
      crowding,
      density,
      squares > 0 ? std::clamp(field, kWeakestField * usual, kStrongestField * usual) : usual / 2,
      short_reach,
      rule_.min_distance};
}

}  // namespace biotope::particles
