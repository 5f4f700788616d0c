// Cardinal B-splines, which share a charge among `order` mesh points along each axis.
#pragma once

#include "sim/particles/ewald/parameters.hpp"

namespace biotope::particles {

/// A charge at t + 1/2 of the way across a cell gives the k-th point from that cell's low corner
/// the weight  sum over d of value[d][k] t^d.  So all charges lie order/2 - 1 points too high,
/// which no force can tell. Points from `kOrder` on get 0, which fills a SIMD vector.
template <int kOrder>
struct BSpline {
  float value[kOrder][kMostSplineOrder] = {};
  float slope[kOrder - 1][kMostSplineOrder] = {};

  /// M(x) = sum over j up to x of (-1)^j C(p, j) (x - j)^(p - 1) / (p - 1)!,  at x = t + p - k -
  /// 1/2.
  constexpr BSpline() {
    constexpr int kDegree = kOrder - 1;
    for (int k = 0; k < kOrder; ++k) {
      for (int d = 0; d <= kDegree; ++d) {
        double sum = 0;
        for (int j = 0; j < kOrder - k; ++j) {
          double term = (j % 2 == 0 ? 1 : -1) * choose(kOrder, j) * choose(kDegree, d);
          for (int power = d; power < kDegree; ++power) term *= kOrder - k - j - 0.5;
          sum += term;
        }
        for (int factor = 2; factor <= kDegree; ++factor) sum /= factor;
        value[d][k] = static_cast<float>(sum);
        if (d > 0) slope[d - 1][k] = static_cast<float>(d * sum);
      }
    }
  }

 private:
  static constexpr double choose(int n, int k) { return k == 0 ? 1 : choose(n - 1, k - 1) * n / k; }
};

/// Calls `visit.operator()<order>()`.
template <int kOrder = kLeastSplineOrder, class Visit>
void with_order(int order, const Visit& visit) {
  if constexpr (kOrder < kMostSplineOrder) {
    if (order != kOrder) return with_order<kOrder + 1>(order, visit);
  }
  visit.template operator()<kOrder>();
}

}  // namespace biotope::particles
