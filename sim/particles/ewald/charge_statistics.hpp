// Measures what Ewald's error estimate needs. `accuracy` is relative to the Coulomb force, which is
// far weaker in a crystal than in a gas, so the force is sampled and not assumed.
#pragma once

#include <glm/geometric.hpp>

#include "sim/engine/reduction.hpp"
#include "sim/particles/ewald/parameters.hpp"
#include "sim/particles/state.hpp"

namespace biotope::particles {

/// Sums of powers of the charges.
struct ChargeSums {
  double net = 0;
  double sizes = 0;
  double squares = 0;
  double fourth_powers = 0;

  BIOTOPE_HD void merge(const ChargeSums& other) {
    net += other.net;
    sizes += other.sizes;
    squares += other.squares;
    fourth_powers += other.fourth_powers;
  }
};

struct ChargeSumsOf {
  const float* charge;

  BIOTOPE_HD ChargeSums operator()(Index i) const {
    const double q = charge[i];
    return {q, fabs(q), q * q, q * q * q * q};
  }
};

/// What one slice of the particles does at a sampled charge.
struct FieldSample {
  float charge;
  Vec3 field;
  float squares_nearby;
};

/// A thread for each sample and slice. The field is tapered to 0 at half the shortest side.
struct SampleField {
  static constexpr Index kGrain = 16;

  State state;
  Index samples;
  Index slices;
  float range;
  float nearby;  ///< The radius within which the density is taken.
  float min_distance;
  FieldSample* parts;

  BIOTOPE_HD void operator()(Index thread) const {
    const Index sample = thread / slices;
    Index i = first_row(sample);
    while (i + 1 < first_row(sample + 1) && state.charge[i] == 0) ++i;
    FieldSample part{state.charge[i], Vec3(0), 0};
    for (Index j = thread % slices; part.charge != 0 && j < state.count; j += slices) {
      const Vec3 arm = state.between(j, i);
      const float r2 = glm::dot(arm, arm);
      if (r2 >= range * range || j == i) continue;
      const float q = state.charge[j];
      if (r2 < nearby * nearby) part.squares_nearby += q * q;
      if (state.topology.is_within(state.topology.exclusion, i, j)) continue;
      const float floor = max(0.35F * (state.diameter[i] + state.diameter[j]), min_distance);
      const float inverse = inverse_root(max(r2, floor * floor));
      part.field += arm * (q * (inverse * inverse * inverse - 1 / (range * range * range)));
    }
    parts[thread] = part;
  }

 private:
  [[nodiscard]] BIOTOPE_HD Index first_row(Index sample) const {
    return static_cast<Index>(uint64_t{sample} * state.count / samples);
  }
};

/// The host's half of `measure_charges`.
class ChargeStatistics {
 public:
  ChargeStatistics(const State& state, const ChargeSums& sums, float min_distance);

  /// With `parts` still to be set.
  [[nodiscard]] const SampleField& rule() const { return rule_; }

  [[nodiscard]] EwaldSystem conclude(std::span<const FieldSample> parts, double short_reach) const;

 private:
  ChargeSums sums_;
  double mean_density_;  ///< See `EwaldSystem::charge_density`.
  SampleField rule_;
};

template <class Backend>
EwaldSystem measure_charges(Backend& backend, const State& state, const ChargeSums& sums,
                            float min_distance, double short_reach, Buffer<FieldSample>& parts) {
  const ChargeStatistics statistics(state, sums, min_distance);
  SampleField rule = statistics.rule();
  rule.parts = parts.reserve(size_t{rule.samples} * rule.slices);
  backend.for_each("measure", rule.samples * rule.slices, rule);
  return statistics.conclude(parts.download(), short_reach);
}

}  // namespace biotope::particles
