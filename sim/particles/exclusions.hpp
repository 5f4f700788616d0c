// Ewald's mesh and the tree act between all charges, so an excluded pair has its share taken back.
// `Law` has `coulomb_constant`, and of a squared distance the `potential` and the `slope`, F/r,
// between unit charges.
#pragma once

#include <glm/geometric.hpp>

#include "sim/particles/force_term.hpp"

namespace biotope::particles {

template <class Law>
struct ExcludedPairs {
  Law law;

  [[nodiscard]] BIOTOPE_HD Vec3 force(const State& state, Index i) const {
    Vec3 field(0);
    state.topology.for_each_excluded(i, [&](Index j) {
      const Vec3 arm = state.between(i, j);
      field += arm * (state.charge[j] * law.slope(glm::dot(arm, arm)));
    });
    return field * (law.coulomb_constant * state.charge[i]);
  }

  /// Half of each of an atom's pairs.
  [[nodiscard]] BIOTOPE_HD ForceTotals totals(const State& state, Index i) const {
    ForceTotals totals;
    state.topology.for_each_excluded(i, [&](Index j) {
      const Vec3 arm = state.between(i, j);
      const float r2 = glm::dot(arm, arm);
      const double half = -0.5 * law.coulomb_constant * state.charge[i] * state.charge[j];
      totals.merge({half * law.potential(r2), half * law.potential(r2), half * law.slope(r2) * r2});
    });
    return totals;
  }
};

}  // namespace biotope::particles
