// The force between two particles, repulsive positive, with s the mean of their diameters:
//
//   R    = max(range * sqrt(|qi qj|), 2 s)
//   F(r) = k qi qj (1/r^2 - r/R^3) + 12 e s^12 / r^13                       for r < R, else 0
//   U(r) = k qi qj (1/r + r^2/(2 R^3) - 3/(2 R)) + e s^12 (1/r^12 - 1/R^12)
//
// Below r0 = max(0.7 s, min_distance), F/r keeps its value at r0. A sharp cutoff leaves out the
// terms in R^3, and without a cutoff R is infinite.
//
// V is a lane type: see lanes.hpp.
#pragma once

#include "sim/engine/lanes.hpp"

namespace biotope::particles {

enum class Cutoff : uint8_t { kSmooth, kSharp, kNone, kEwald, kTree };

/// What the law needs of a particle. `root` is the square root of |q|, with the sign of q.
template <class V>
struct Traits {
  V root;
  V diameter;
  V kind{};  ///< The row and column of a table of pairs: a species, or a group of them.

  bool operator==(const Traits&) const = default;
};

/// What the law needs of a pair, besides its distance.
template <class V>
struct PairTerms {
  V ours;  ///< With the next, k qi qj: this factor is the same all along a particle's list.
  V theirs;
  V core;    ///< sqrt(12 e) s^6
  V reach2;  ///< R^2
  V floor2;  ///< r0^2
  V taper;   ///< -1/R^3 for a smooth cutoff, else 0
};

struct PairLaw {
  /// Stands for an infinite reach; its square is still finite.
  static constexpr float kEndless = 1e19F;

  float coulomb_constant = 1;
  float core_root = 0;  ///< sqrt(12 e)
  float range = 3;
  float min_distance = 0.1F;
  Cutoff cutoff = Cutoff::kSmooth;

  bool operator==(const PairLaw&) const = default;

  /// The core alone.
  [[nodiscard]] PairLaw without_coulomb() const {
    return {0, core_root, 0, min_distance, Cutoff::kSharp};
  }

  /// R. It grows with each trait, so the largest traits of two groups bound that of all their
  /// pairs.
  template <class V>
  [[nodiscard]] BIOTOPE_HD V reach(const Traits<V>& a, const Traits<V>& b) const {
    return max(magnitude(V(range) * a.root * b.root), a.diameter + b.diameter);
  }

  /// `both` is 2 s, `core_end` the least that R may be, and `core` the square root of 12 e,
  /// over 64.
  template <class V>
  [[nodiscard]] BIOTOPE_HD PairTerms<V> terms(const V& root_a, const V& root_b, const V& both,
                                              const V& core_end, const V& core) const {
    const V both2 = both * both;
    const V least = V(cutoff == Cutoff::kNone ? kEndless : 1e-9F);
    const V far = max(max(magnitude(V(range) * root_a * root_b), core_end), least);
    const V far2 = far * far;
    const V per_far = inverse_root(far2);
    return {V(coulomb_constant) * root_a * magnitude(root_a),
            root_b * magnitude(root_b),
            core * both2 * (both2 * both2),
            far2,
            max(V(0.35F * 0.35F) * both2, V(min_distance * min_distance)),
            V(cutoff == Cutoff::kSmooth ? -1.0F : 0.0F) * per_far * (per_far * per_far)};
  }

  template <class V>
  [[nodiscard]] BIOTOPE_HD PairTerms<V> terms(const Traits<V>& a, const Traits<V>& b) const {
    const V both = a.diameter + b.diameter;
    return terms(a.root, b.root, both, both, V(core_root / 64));
  }
};

/// The terms of any two particles. Every pair law has these members, and the functions
/// `force_over_distance`, `potential` and `coulomb_energy` of its terms.
struct MixedPairs {
  static constexpr bool kMixed = true;   ///< Whether diameters and reaches differ between pairs.
  static constexpr bool kKinds = false;  ///< Whether `Traits::kind` is read.

  PairLaw law;

  template <class V>
  [[nodiscard]] BIOTOPE_HD V reach(const Traits<V>& a, const Traits<V>& b) const {
    return law.reach(a, b);
  }

  template <class V>
  [[nodiscard]] BIOTOPE_HD PairTerms<V> terms(const Traits<V>& a, const Traits<V>& b) const {
    return law.terms(a, b);
  }
};

/// When all particles have one diameter and one size of charge, only a sign differs between pairs.
struct AlikePairs {
  static constexpr bool kMixed = false;
  static constexpr bool kKinds = false;

  PairTerms<float> common;  ///< With `ours` still to be multiplied by a root.
  float common_reach;

  AlikePairs(const PairLaw& law, Traits<float> each)
      : common(law.terms(each, each)), common_reach(law.reach(each, each)) {
    common.ours = law.coulomb_constant * each.root * each.root;
  }

  template <class V>
  [[nodiscard]] BIOTOPE_HD V reach(const Traits<V>& /*a*/, const Traits<V>& /*b*/) const {
    return V(common_reach);
  }

  template <class V>
  [[nodiscard]] BIOTOPE_HD PairTerms<V> terms(const Traits<V>& a, const Traits<V>& b) const {
    return {V(common.ours) * a.root, b.root,           V(common.core),
            V(common.reach2),        V(common.floor2), V(common.taper)};
  }
};

/// The core's share of F/r, plus Coulomb's at 1/r^3 = `inverse3`.
template <class V>
BIOTOPE_HD V plus_coulomb(const V& core, const PairTerms<V>& pair, const V& inverse3) {
  return mul_add(pair.theirs, mul_add(pair.ours, inverse3, pair.ours * pair.taper), core);
}

template <class V>
BIOTOPE_HD V coulomb_potential(const PairTerms<V>& pair, const V& r2, const V& inverse) {
  return pair.ours * pair.theirs * (inverse - V(0.5F) * r2 * pair.taper);
}

/// F/r at a squared distance: times the separation, it is the force.
template <class V>
BIOTOPE_HD V force_over_distance(const PairTerms<V>& pair, const V& r2) {
  const V inverse = inverse_root(max(r2, pair.floor2));
  const V inverse3 = inverse * inverse * inverse;
  // The square root of the core's term, multiplied in an order that cannot overflow.
  const V core = pair.core * inverse3 * (inverse3 * inverse);
  return only_below(r2, pair.reach2, plus_coulomb(core * core, pair, inverse3));
}

/// U at a squared distance, but for a constant, in range or not.
template <class V>
BIOTOPE_HD V unshifted_potential(const PairTerms<V>& pair, const V& r2) {
  const V held2 = max(r2, pair.floor2);
  const V inverse = inverse_root(held2);
  const V inverse3 = inverse * inverse * inverse;
  const V core = pair.core * inverse3 * inverse3;
  const V core2 = core * core;
  const V slope = plus_coulomb(core2 * inverse * inverse, pair, inverse3);
  return coulomb_potential(pair, held2, inverse) + V(1.0F / 12) * core2 +
         V(0.5F) * slope * (held2 - r2);
}

template <class V>
BIOTOPE_HD V unshifted_coulomb_energy(const PairTerms<V>& pair, const V& r2) {
  const V held2 = max(r2, pair.floor2);
  const V inverse = inverse_root(held2);
  const V slope = plus_coulomb(V(0.0F), pair, inverse * inverse * inverse);
  return coulomb_potential(pair, held2, inverse) + V(0.5F) * slope * (held2 - r2);
}

/// Coulomb's share of `potential`.
template <class V>
BIOTOPE_HD V coulomb_energy(const PairTerms<V>& pair, const V& r2) {
  return only_below(
      r2, pair.reach2,
      unshifted_coulomb_energy(pair, r2) - unshifted_coulomb_energy(pair, pair.reach2));
}

template <class Terms, class V>
BIOTOPE_HD V potential(const Terms& pair, const V& r2) {
  return only_below(r2, pair.reach2,
                    unshifted_potential(pair, r2) - unshifted_potential(pair, pair.reach2));
}

}  // namespace biotope::particles
