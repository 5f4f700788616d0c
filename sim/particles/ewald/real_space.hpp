// Ewald's split of Coulomb's law at a splitting a: 1/r = erfc(a r)/r + erf(a r)/r. The first part
// is summed over near pairs, and the second, which is smooth, on a mesh.
#pragma once

#include "sim/particles/ewald/parameters.hpp"
#include "sim/particles/summed_law.hpp"

namespace biotope::particles {

/// The lane type's a / b.
BIOTOPE_HD float quotient(float a, float b) {
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(b));
  return a * b;
#else
  return a / b;
#endif
}

/// c0 + c1 z + c2 z^2...
template <class V, class... Rest>
BIOTOPE_HD V polynomial(const V& z, float c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return V(c0);
  } else {
    return mul_add(polynomial(z, rest...), z, V(c0));
  }
}

// Minimax fits in z = x^2, good to 1e-7 for x up to kWidestScreening.

/// erf(x) / x
template <class V>
BIOTOPE_HD V smooth_potential(const V& z) {
  return quotient(polynomial(z, 1.128379143F, 1.935902068e-1F, 5.310769817e-2F, 3.885006913e-3F,
                             2.845518839e-4F, 1.985917739e-6F),
                  polynomial(z, 1.0F, 5.048974558e-1F, 1.153685145e-1F, 1.521099818e-2F,
                             1.185856693e-3F, 3.741014862e-5F));
}

/// Minus the slope of erf(x) / x, over x.
template <class V>
BIOTOPE_HD V smooth_slope(const V& z) {
  return quotient(polynomial(z, 7.522529503e-1F, -1.561002374e-3F, 1.715515045e-2F, 5.749425258e-4F,
                             5.471090377e-5F),
                  polynomial(z, 1.0F, 5.979314287e-1F, 1.672449993e-1F, 2.860720823e-2F,
                             3.177215336e-3F, 2.493526058e-4F, 4.027148993e-6F));
}

/// U(r) = k qi qj (1/r - erf(a r)/r) up to the cutoff. The floor holds only the first term, since
/// the mesh adds the second back unfloored.
struct ScreenedCoulomb {
  float coulomb_constant;
  float splitting;
  float cutoff;
  float splitting2 = splitting * splitting;
  float splitting3 = splitting2 * splitting;
  float cutoff2 = lesser(cutoff * cutoff, kWidestScreening* kWidestScreening / splitting2);

  template <class V>
  struct Terms {
    const ScreenedCoulomb& law;
    V charges;  ///< k qi qj
    V reach2;

    [[nodiscard]] BIOTOPE_HD V force_over_distance(const Distance<V>& r) const {
      const V smooth = smooth_slope(V(law.splitting2) * r.squared);
      return only_below(r.squared, reach2,
                        charges * mul_add(V(-law.splitting3), smooth, r.inverse3()));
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

}  // namespace biotope::particles
