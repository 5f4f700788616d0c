// A pair law as the sum of two evaluators, each with its own cutoff: one of Coulomb's force, and
// one of short range. An evaluator's `terms(a, b)` has `reach2`, `force_over_distance` and
// `energy`. That of short range also sets `floor2`: closer than this, F/r stops growing in both.
#pragma once

#include "sim/particles/pair_law.hpp"

namespace biotope::particles {

/// What the evaluators share.
template <class V>
struct Distance {
  V squared;
  V held2;    ///< Not below the floor.
  V inverse;  ///< Of the held distance.

  BIOTOPE_HD Distance(const V& r2, const V& floor2)
      : squared(r2), held2(max(r2, floor2)), inverse(inverse_root(held2)) {}

  [[nodiscard]] BIOTOPE_HD V inverse3() const { return inverse * inverse * inverse; }

  /// The energy gained below the floor, where F/r stays at `slope`.
  [[nodiscard]] BIOTOPE_HD V work_below_floor(const V& slope) const {
    return V(0.5F) * slope * (held2 - squared);
  }
};

template <class V, class CoulombTerms, class ShortRangeTerms>
struct SummedTerms {
  CoulombTerms coulomb;
  ShortRangeTerms short_range;
  V reach2;
};

template <class Coulomb, class ShortRange>
struct SummedPairs {
  static constexpr bool kMixed = ShortRange::kMixed;
  static constexpr bool kKinds = ShortRange::kKinds;

  Coulomb coulomb;
  ShortRange short_range;

  /// A bound, from the particles' extents.
  template <class V>
  [[nodiscard]] BIOTOPE_HD V reach(const Traits<V>& a, const Traits<V>& b) const {
    return max(coulomb.reach(a, b), a.diameter + b.diameter);
  }

  template <class V>
  [[nodiscard]] BIOTOPE_HD auto terms(const Traits<V>& a, const Traits<V>& b) const {
    auto first = coulomb.terms(a, b);
    auto second = short_range.terms(a, b);
    return SummedTerms<V, decltype(first), decltype(second)>{first, second,
                                                             max(first.reach2, second.reach2)};
  }
};

template <class V, class C, class S>
BIOTOPE_HD V force_over_distance(const SummedTerms<V, C, S>& pair, const V& r2) {
  const Distance<V> distance(r2, pair.short_range.floor2);
  return pair.coulomb.force_over_distance(distance) +
         pair.short_range.force_over_distance(distance);
}

template <class V, class C, class S>
BIOTOPE_HD V coulomb_energy(const SummedTerms<V, C, S>& pair, const V& r2) {
  return pair.coulomb.energy(Distance<V>(r2, pair.short_range.floor2));
}

template <class V, class C, class S>
BIOTOPE_HD V potential(const SummedTerms<V, C, S>& pair, const V& r2) {
  const Distance<V> distance(r2, pair.short_range.floor2);
  return pair.coulomb.energy(distance) + pair.short_range.energy(distance);
}

/// Coulomb's term of pair_law.hpp, with R = range sqrt(|qi qj|).
struct TruncatedCoulomb {
  PairLaw law;

  template <class V>
  struct Terms : PairTerms<V> {
    [[nodiscard]] BIOTOPE_HD V force_over_distance(const Distance<V>& r) const {
      return only_below(r.squared, this->reach2, slope(r));
    }

    [[nodiscard]] BIOTOPE_HD V energy(const Distance<V>& r) const {
      const V at_reach = unshifted(Distance<V>(this->reach2, r.held2));
      return only_below(r.squared, this->reach2, unshifted(r) - at_reach);
    }

   private:
    [[nodiscard]] BIOTOPE_HD V slope(const Distance<V>& r) const {
      return plus_coulomb(V(0.0F), *this, r.inverse3());
    }

    [[nodiscard]] BIOTOPE_HD V unshifted(const Distance<V>& r) const {
      return coulomb_potential(*this, r.held2, r.inverse) + r.work_below_floor(slope(r));
    }
  };

  template <class V>
  [[nodiscard]] BIOTOPE_HD V reach(const Traits<V>& a, const Traits<V>& b) const {
    return magnitude(V(law.range) * a.root * b.root);
  }

  template <class V>
  [[nodiscard]] BIOTOPE_HD Terms<V> terms(const Traits<V>& a, const Traits<V>& b) const {
    return {law.terms(a.root, b.root, V(0.0F), V(0.0F), V(0.0F))};
  }
};

}  // namespace biotope::particles
