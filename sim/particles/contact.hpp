// A second law of contact, for chosen pairs of species: a WCA core of diameter s and strength e in
// place of the r^-12 one, and a cosine-squared well of depth d and width w beyond it. With
// c = 2^(1/6) s:
//
//   U(r) = 4 e ((s/r)^6 - 1/2)^2 - d                  for r < c
//   U(r) = -d cos^2(pi (r - c) / (2 w))               for c < r < c + w
// This is the potential of Cooke, Kremer and Deserno's lipid model (Physical Review E 72, 2005).
// Coulomb's term and the floor under r are as in pair_law.hpp, with c + w in place of 2 s.
#pragma once

#include "sim/particles/pair_law.hpp"

namespace biotope::particles {

/// Contact 0 is the usual r^-12 core. Species that meet all others alike are of one kind. The
/// limits let one shift and one shuffle look up a whole SIMD vector of pairs.
inline constexpr uint32_t kMostContacts = 8;
inline constexpr uint32_t kMostKinds = 8;

inline constexpr float kWcaEnd = 1.12246205F;

/// A value for each contact or kind. It is as long as the widest vector.
template <class T>
using SmallTable = T[16];

// What these laws need of a lane type, besides what the plain law does.

/// `rows[a]` holds four bits for each kind b.
BIOTOPE_HD uint32_t contact_between(const SmallTable<uint32_t>& rows, float a, float b) {
  return rows[static_cast<int>(a)] >> 4 * static_cast<int>(b) & 15;
}
BIOTOPE_HD float look_up(const SmallTable<float>& table, uint32_t index) { return table[index]; }

template <class V>
struct ContactTerms : PairTerms<V> {
  V hollow;     ///< sqrt(48 e) / 2, or 0 for the usual core.
  V per_width;  ///< 1 / w
  V middle;     ///< -(c + w/2) / w
  V depth;
};

struct ContactPairs {
  static constexpr bool kMixed = true;
  static constexpr bool kKinds = true;

  PairLaw law;
  SmallTable<uint32_t> rows{};
  SmallTable<float> usual{1};  ///< 1 where the particles' own diameters count.
  SmallTable<float> twice_diameter{};
  SmallTable<float> core{};  ///< The square root of 48 e, or of 12 e, over 64.
  SmallTable<float> hollow{};
  SmallTable<float> end{};
  SmallTable<float> per_width{};
  SmallTable<float> middle{0.5F};
  SmallTable<float> depth{};

  /// A bound, from the particles' extents.
  template <class V>
  [[nodiscard]] BIOTOPE_HD V reach(const Traits<V>& a, const Traits<V>& b) const {
    return law.reach(a, b);
  }

  template <class V>
  [[nodiscard]] BIOTOPE_HD ContactTerms<V> terms(const Traits<V>& a, const Traits<V>& b) const {
    const auto contact = contact_between(rows, a.kind, b.kind);
    const V own = look_up(usual, contact) * (a.diameter + b.diameter);
    return {law.terms(a.root, b.root, own + look_up(twice_diameter, contact),
                      own + look_up(end, contact), look_up(core, contact)),
            look_up(hollow, contact), look_up(per_width, contact), look_up(middle, contact),
            look_up(depth, contact)};
  }
};

/// From -1/2 where the well starts to 1/2 where it ends.
template <class V>
BIOTOPE_HD V place_in_well(const ContactTerms<V>& pair, const V& r) {
  return min(max(mul_add(r, pair.per_width, pair.middle), V(-0.5F)), V(0.5F));
}

/// pi/2 cos(pi t) to 2e-7, for t from -1/2 to 1/2, and exactly 0 at both ends.
template <class V>
BIOTOPE_HD V well_slope(const V& t) {
  const V t2 = t * t;
  const V inner = mul_add(mul_add(V(-0.344557889F), t2, V(2.00573559F)), t2, V(-5.87347271F));
  return (V(0.25F) - t2) * mul_add(inner, t2, V(6.28318498F));
}

/// sin(pi t) / 2 to 1e-8.
template <class V>
BIOTOPE_HD V well_rise(const V& t) {
  const V t2 = t * t;
  const V inner = mul_add(mul_add(V(0.0386091931F), t2, V(-0.299022097F)), t2, V(1.2750156F));
  return t * mul_add(mul_add(inner, t2, V(-2.58385343F)), t2, V(1.57079629F));
}

/// F/r at a squared distance that is not below the floor, in range or not.
template <class V>
BIOTOPE_HD V slope_at(const ContactTerms<V>& pair, const V& held2) {
  const V inverse = inverse_root(held2);
  const V inverse3 = inverse * inverse * inverse;
  const V core = pair.core * inverse3 * (inverse3 * inverse);
  const V pull =
      pair.depth * pair.per_width * inverse * well_slope(place_in_well(pair, held2 * inverse));
  return mul_add(core, max(core - pair.hollow * inverse, V(0.0F)),
                 plus_coulomb(V(0.0F) - pull, pair, inverse3));
}

template <class V>
BIOTOPE_HD V force_over_distance(const ContactTerms<V>& pair, const V& r2) {
  return only_below(r2, pair.reach2, slope_at(pair, max(r2, pair.floor2)));
}

template <class V>
BIOTOPE_HD V unshifted_potential(const ContactTerms<V>& pair, const V& r2) {
  const V held2 = max(r2, pair.floor2);
  const V inverse = inverse_root(held2);
  const V inverse3 = inverse * inverse * inverse;
  const V core = max(pair.core * inverse3 * inverse3 - pair.hollow, V(0.0F));
  return coulomb_potential(pair, held2, inverse) + V(1.0F / 12) * core * core +
         pair.depth * well_rise(place_in_well(pair, held2 * inverse)) +
         V(0.5F) * slope_at(pair, held2) * (held2 - r2);
}

}  // namespace biotope::particles
