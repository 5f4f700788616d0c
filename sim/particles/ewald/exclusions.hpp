// The mesh acts between all charges, so an excluded pair has its share taken back:
//
//   U(r) = -k qi qj erf(a r) / r
#pragma once

#include <glm/geometric.hpp>

#include "sim/particles/ewald/real_space.hpp"
#include "sim/particles/force_term.hpp"

namespace biotope::particles {

struct ExcludedPairs {
  ScreenedCoulomb law;

  [[nodiscard]] BIOTOPE_HD Vec3 force(const State& state, Index i) const {
    Vec3 field(0);
    state.topology.for_each_excluded(i, [&](Index j) {
      const Vec3 arm = state.between(i, j);
      field += arm * (state.charge[j] * slope(glm::dot(arm, arm)));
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
      totals.merge({half * potential(r2), half * potential(r2), half * slope(r2) * r2});
    });
    return totals;
  }

 private:
  [[nodiscard]] BIOTOPE_HD bool is_screened(float r2) const {
    return law.splitting2 * r2 < kWidestScreening * kWidestScreening;
  }

  [[nodiscard]] BIOTOPE_HD float potential(float r2) const {
    return is_screened(r2) ? law.splitting * smooth_potential(law.splitting2 * r2)
                           : inverse_root(r2);
  }

  [[nodiscard]] BIOTOPE_HD float slope(float r2) const {
    return is_screened(r2) ? law.slope_scale * smooth_slope(law.splitting2 * r2)
                           : inverse_root(r2) / r2;
  }
};

}  // namespace biotope::particles
