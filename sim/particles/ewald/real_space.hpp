// Ewald's split of Coulomb's law at a splitting a: 1/r = erfc(a r)/r + erf(a r)/r. The first part
// is summed over near pairs, and the second, which is smooth, on a mesh.
#pragma once

#include "sim/particles/ewald/parameters.hpp"
#include "sim/particles/summed_law.hpp"

namespace biotope::particles {

/// c0 + c1 z + ... + z^n. With a last coefficient of 1, it needs one multiplication less.
template <class V, class... Rest>
BIOTOPE_HD V monic(const V& z, float c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return z + V(c0);
  } else {
    return mul_add(monic(z, rest...), z, V(c0));
  }
}

// Minimax fits in z = x^2, good to 2e-7 for x up to kWidestScreening.

/// erf(x) / x
template <class V>
BIOTOPE_HD V smooth_potential(const V& z) {
  return V(0.053085F) *
         quotient(monic(z, 568190.273F, 97481.4832F, 26742.144F, 1956.27786F, 143.284829F),
                  monic(z, 26730.7144F, 13496.2697F, 3083.88282F, 406.600849F, 31.6987966F));
}

inline constexpr float kSlopeScale = 13.5855177F;

/// Minus the slope of erf(x) / x, over x, in units of kSlopeScale.
template <class V>
BIOTOPE_HD V smooth_slope(const V& z) {
  return quotient(
      monic(z, 13749.5983F, -28.5318331F, 313.55999F, 10.5087375F),
      monic(z, 248314.627F, 148475.12F, 41529.3796F, 7103.58824F, 788.949041F, 61.9178993F));
}

/// U(r) = k qi qj (1/r - erf(a r)/r) up to the cutoff. The floor holds only the first term, since
/// the mesh adds the second back unfloored.
struct ScreenedCoulomb {
  float coulomb_constant;
  float splitting;
  float cutoff;
  float splitting2 = splitting * splitting;
  float slope_scale = kSlopeScale * splitting2 * splitting;
  float cutoff2 = min(cutoff * cutoff, kWidestScreening* kWidestScreening / splitting2);

  template <class V>
  struct Terms {
    const ScreenedCoulomb& law;
    V charges;  ///< k qi qj
    V reach2;

    [[nodiscard]] BIOTOPE_HD V force_over_distance(const Distance<V>& r) const {
      const V smooth = smooth_slope(V(law.splitting2) * r.squared);
      return only_below(r.squared, reach2,
                        charges * mul_add(V(-law.slope_scale), smooth, r.inverse3()));
    }

    [[nodiscard]] BIOTOPE_HD V energy(const Distance<V>& r) const {
      const V smooth = V(law.splitting) * smooth_potential(V(law.splitting2) * r.squared);
      return only_below(r.squared, reach2,
                        charges * (r.inverse - smooth + r.work_below_floor(r.inverse3())));
    }
  };

  template <class V>
  [[nodiscard]] BIOTOPE_HD V reach(const Traits<V>& /*a*/, const Traits<V>& /*b*/) const {
    return V(cutoff);
  }

  template <class V>
  [[nodiscard]] BIOTOPE_HD Terms<V> terms(const Traits<V>& a, const Traits<V>& b) const {
    return {*this, V(coulomb_constant) * a.root * magnitude(a.root) * (b.root * magnitude(b.root)),
            V(cutoff2)};
  }
};

/// What the mesh gives a pair: U(r) = k qi qj erf(a r) / r.
struct SmoothCoulomb : ScreenedCoulomb {
  [[nodiscard]] BIOTOPE_HD float potential(float r2) const {
    return is_screened(r2) ? splitting * smooth_potential(splitting2 * r2) : inverse_root(r2);
  }

  [[nodiscard]] BIOTOPE_HD float slope(float r2) const {
    return is_screened(r2) ? slope_scale * smooth_slope(splitting2 * r2) : inverse_root(r2) / r2;
  }

 private:
  [[nodiscard]] BIOTOPE_HD bool is_screened(float r2) const {
    return splitting2 * r2 < kWidestScreening * kWidestScreening;
  }
};

}  // namespace biotope::particles
