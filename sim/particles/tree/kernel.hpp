// Coulomb's law as the tree sums it, with Plummer's softening e and a floor f:
//
//   s = sqrt(r^2 + e^2)        U = k qi qj / s
//
// Below s = f, F/r keeps its value there, as in pair_law.hpp.
#pragma once

#include "sim/engine/lanes.hpp"

namespace biotope::particles {

struct TreeRequest {
  float accuracy = 1e-3F;
  float softening = 0;

  bool operator==(const TreeRequest&) const = default;
};

struct SoftenedCoulomb {
  float coulomb_constant;
  float softening2;
  float floor;  ///< 0 if the softening keeps s above it anyway.

  SoftenedCoulomb(float constant, float softening, float least_distance)
      : coulomb_constant(constant),
        softening2(softening * softening),
        floor(softening < least_distance ? least_distance : 0) {}

  /// 1 / s, held at the floor.
  template <class V>
  [[nodiscard]] BIOTOPE_HD V inverse(const V& s2) const {
    return inverse_root(max(s2, V(floor * floor)));
  }

  /// Of a unit charge, without k. Above the floor it is `held`, which `inverse` gave.
  template <class V>
  [[nodiscard]] BIOTOPE_HD static V potential(const V& s2, const V& held) {
    return held * mul_add(s2 * held * held, V(-0.5F), V(1.5F));
  }

  // At a squared distance that is not yet softened, for `ExcludedPairs`.

  [[nodiscard]] BIOTOPE_HD float potential(float r2) const {
    return potential(r2 + softening2, inverse(r2 + softening2));
  }

  [[nodiscard]] BIOTOPE_HD float slope(float r2) const {
    const float held = inverse(r2 + softening2);
    return held * held * held;
  }
};

}  // namespace biotope::particles
