// The evaluators of short range: see summed_law.hpp.
#pragma once

#include <type_traits>

#include "sim/particles/contact.hpp"
#include "sim/particles/summed_law.hpp"

namespace biotope::particles {

/// c0 + c1 t + c2 t^2 + c3 t^3
template <class V>
struct Cubic {
  alignas(4 * sizeof(float)) alignas(V) V of[4];

  [[nodiscard]] BIOTOPE_HD V at(const V& t) const {
    return mul_add(mul_add(mul_add(of[3], t, of[2]), t, of[1]), t, of[0]);
  }
};

/// A number for each two kinds, in device memory.
struct PairMatrix {
  /// A SIMD vector's worth of numbers can always be read.
  static constexpr size_t kLeastSize = 16;

  const float* values;
  uint32_t kinds;
};

// What these laws need of a lane type, besides what the plain law does.

BIOTOPE_HD float gather(const PairMatrix& matrix, float a, float b) {
  return matrix.values[static_cast<uint32_t>(mul_add(a, static_cast<float>(matrix.kinds), b))];
}
BIOTOPE_HD Cubic<float> gather(const Cubic<float>* cubics, float index) {
  return cubics[static_cast<uint32_t>(index)];
}

/// The r^-12 core of pair_law.hpp, or the contacts of contact.hpp, without Coulomb's term: so the
/// core ends at 2 s. `Pairs` must have a law that `PairLaw::without_coulomb` gave.
template <class Pairs>
struct Core {
  static constexpr bool kMixed = Pairs::kMixed;
  static constexpr bool kKinds = Pairs::kKinds;

  Pairs pairs;

  template <class V, class Plain = std::conditional_t<kKinds, ContactTerms<V>, PairTerms<V>>>
  struct Terms : Plain {
    [[nodiscard]] BIOTOPE_HD V force_over_distance(const Distance<V>& r) const {
      if constexpr (kKinds) {
        return only_below(r.squared, this->reach2, slope_at(*this, r.held2));
      } else {
        const V root = this->core * r.inverse3() * (r.inverse3() * r.inverse);
        return only_below(r.squared, this->reach2, root * root);
      }
    }

    [[nodiscard]] BIOTOPE_HD V energy(const Distance<V>& r) const {
      return potential(static_cast<const Plain&>(*this), r.squared);
    }
  };

  template <class V>
  [[nodiscard]] BIOTOPE_HD Terms<V> terms(const Traits<V>& a, const Traits<V>& b) const {
    return {pairs.terms(Traits<V>{V(0.0F), a.diameter, a.kind},
                        Traits<V>{V(0.0F), b.diameter, b.kind})};
  }
};

/// U(r) = 4 e ((s/r)^12 - (s/r)^6) up to the cutoff, less its value there if it is shifted. The
/// floor is at s/4, where U is 7e7 e.
struct LennardJones {
  static constexpr bool kMixed = true;
  static constexpr bool kKinds = true;

  PairMatrix sigma2;
  PairMatrix strength;  ///< 24 e / s^2
  float cutoff2;
  float least_floor2;
  float shifted;  ///< 1 or 0.

  template <class V>
  struct Terms {
    V sigma2;
    V strength;
    V reach2;
    V floor2;
    V shifted;

    [[nodiscard]] BIOTOPE_HD V force_over_distance(const Distance<V>& r) const {
      return only_below(r.squared, reach2, slope(r));
    }

    [[nodiscard]] BIOTOPE_HD V energy(const Distance<V>& r) const {
      const V at_reach = unshifted(Distance<V>(reach2, floor2));
      return only_below(r.squared, reach2, unshifted(r) - shifted * at_reach);
    }

   private:
    [[nodiscard]] BIOTOPE_HD V slope(const Distance<V>& r) const {
      const V s2 = sigma2 * (r.inverse * r.inverse);
      const V s6 = s2 * s2 * s2;
      return strength * s2 * s6 * mul_add(V(2.0F), s6, V(-1.0F));
    }

    [[nodiscard]] BIOTOPE_HD V unshifted(const Distance<V>& r) const {
      const V s2 = sigma2 * (r.inverse * r.inverse);
      const V s6 = s2 * s2 * s2;
      return V(1.0F / 6) * strength * sigma2 * s6 * (s6 - V(1.0F)) + r.work_below_floor(slope(r));
    }
  };

  template <class V>
  [[nodiscard]] BIOTOPE_HD Terms<V> terms(const Traits<V>& a, const Traits<V>& b) const {
    const V s2 = gather(sigma2, a.kind, b.kind);
    return {s2, gather(strength, a.kind, b.kind), V(cutoff2),
            max(V(1.0F / 16) * s2, V(least_floor2)), V(shifted)};
  }
};

/// Tables of F and U, each resampled to `pieces` equal cubic pieces in r. A table's floor is its
/// first r, and its cutoff its last. Pairs without one have Lennard-Jones or else the core.
struct Tabulated {
  static constexpr bool kMixed = true;
  static constexpr bool kKinds = true;

  LennardJones lennard_jones;
  Core<MixedPairs> core;
  PairMatrix has_core;  ///< 1 or 0.
  PairMatrix first_piece;
  PairMatrix start;
  PairMatrix end;  ///< 0 without a table.
  PairMatrix pieces_in_a_length;
  const Cubic<float>* forces;
  const Cubic<float>* energies;
  float pieces;

  template <class V>
  struct Terms {
    const Tabulated& law;
    LennardJones::Terms<V> lennard_jones;
    Core<MixedPairs>::Terms<V> core;
    V first_piece;
    V start;
    V end2;
    V pieces_in_a_length;
    V reach2;
    V floor2;

    [[nodiscard]] BIOTOPE_HD V force_over_distance(const Distance<V>& r) const {
      return only_below(r.squared, end2, value(law.forces, r) * r.inverse) +
             lennard_jones.force_over_distance(r) + core.force_over_distance(r);
    }

    [[nodiscard]] BIOTOPE_HD V energy(const Distance<V>& r) const {
      const V own = value(law.energies, r) + r.work_below_floor(value(law.forces, r) * r.inverse);
      return only_below(r.squared, end2, own) + lennard_jones.energy(r) + core.energy(r);
    }

   private:
    [[nodiscard]] BIOTOPE_HD V value(const Cubic<float>* cubics, const Distance<V>& r) const {
      // A NaN, and any place past the table, reads its first piece.
      const V place = (r.held2 * r.inverse - start) * pieces_in_a_length;
      const V inside = max(only_below(place, V(law.pieces + 1), place), V(0.0F));
      const V piece = min(round_down(inside), V(law.pieces - 1));
      return gather(cubics, first_piece + piece).at(inside - piece);
    }
  };

  template <class V>
  [[nodiscard]] BIOTOPE_HD Terms<V> terms(const Traits<V>& a, const Traits<V>& b) const {
    const V cored = gather(has_core, a.kind, b.kind);
    const V first = gather(start, a.kind, b.kind);
    const V last = gather(end, a.kind, b.kind);
    const auto smooth = lennard_jones.terms(a, b);
    const auto hard =
        core.terms(Traits<V>{a.root, cored * a.diameter}, Traits<V>{b.root, cored * b.diameter});
    const V other_reach2 = only_below(last, V(1e-30F), max(smooth.reach2, hard.reach2));
    return {*this,
            smooth,
            hard,
            gather(first_piece, a.kind, b.kind),
            first,
            last * last,
            gather(pieces_in_a_length, a.kind, b.kind),
            max(last * last, other_reach2),
            max(first * first, max(smooth.floor2, hard.floor2))};
  }
};

}  // namespace biotope::particles
