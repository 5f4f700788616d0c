// Trigonometry and plane vectors for a lane type F. Only exactly rounded operations are used, so
// that a trial has the same bits on every back end and instruction set.
#pragma once

#include "sim/engine/lanes.hpp"

// For a lambda that works on lanes. Like a rule, it has no instruction set until it is inlined.
#define BIOTOPE_INLINED __attribute__((always_inline))

namespace biotope::machines {

/// Adding zero turns -0 into 0: which of the two arises depends on what other lanes were doing.
template <class F>
BIOTOPE_HD void store(const MaskOf<F>& mask, const F& value, float* to) {
  store_lanes(mask, value + 0.0F, to);
}

template <class F>
BIOTOPE_HD F within(const F& value, const F& limit) {
  return min(max(value, -limit), limit);
}

/// cos(2 pi turns), to within 1e-6. A library's cosine differs from one processor to the next.
template <class F>
BIOTOPE_HD F cosine(const F& turns) {
  const F x = (0.25F - magnitude(turns - round_nearest(turns))) * (2 * kPi);
  const F square = x * x;
  F sum = mul_add(square, F(-1.0F / 39916800), F(1.0F / 362880));
  sum = mul_add(square, sum, F(-1.0F / 5040));
  sum = mul_add(square, sum, F(1.0F / 120));
  sum = mul_add(square, sum, F(-1.0F / 6));
  return mul_add(x * square, sum, x);
}

template <class F>
BIOTOPE_HD F sine(const F& turns) {
  return cosine<F>(turns - 0.25F);
}

/// A point or a direction in the plane, with y up.
template <class F>
struct Pair {
  F x;
  F y;

  BIOTOPE_HD Pair operator+(const Pair& other) const { return {x + other.x, y + other.y}; }
  BIOTOPE_HD Pair operator-(const Pair& other) const { return {x - other.x, y - other.y}; }
  BIOTOPE_HD Pair operator*(const F& scale) const { return {x * scale, y * scale}; }

  [[nodiscard]] BIOTOPE_HD F dot(const Pair& other) const {
    return mul_add(x, other.x, y * other.y);
  }

  [[nodiscard]] BIOTOPE_HD F cross(const Pair& other) const {
    return mul_add(x, other.y, -(y * other.x));
  }

  [[nodiscard]] BIOTOPE_HD F length() const { return square_root(dot(*this)); }

  /// Turned anticlockwise by the angle whose cosine and sine are `by`.
  [[nodiscard]] BIOTOPE_HD Pair turned(const Pair& by) const {
    return {mul_add(x, by.x, -(y * by.y)), mul_add(x, by.y, y * by.x)};
  }
};

}  // namespace biotope::machines
