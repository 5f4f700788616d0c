// A trial's step is a template on its number type F: a float on CUDA, and on the CPU a vector that
// holds one trial in each lane. These are the operations on a float; host/cpu has the vector's.
// All are exactly rounded, so the two give the same bits.
#pragma once

#include "sim/core/portable.hpp"

// For a loop whose body is too large to repeat.
#ifdef __CUDA_ARCH__
#define BIOTOPE_KEEP_LOOP _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define BIOTOPE_KEEP_LOOP
#else
#define BIOTOPE_KEEP_LOOP _Pragma("GCC unroll 1")
#endif

namespace biotope::machines {

/// What comparing two F gives.
template <class F>
using MaskOf = decltype(F{} < F{});

BIOTOPE_HD bool any(bool mask) { return mask; }
BIOTOPE_HD float select(bool mask, float yes, float no) { return mask ? yes : no; }
BIOTOPE_HD float fused(float a, float b, float c) { return fmaf(a, b, c); }
BIOTOPE_HD float least(float a, float b) { return fminf(a, b); }
BIOTOPE_HD float most(float a, float b) { return fmaxf(a, b); }
BIOTOPE_HD float magnitude(float a) { return fabsf(a); }
BIOTOPE_HD float root(float a) { return sqrtf(a); }
BIOTOPE_HD float rounded(float a) { return rintf(a); }
BIOTOPE_HD void load_lanes(const float* from, float& value) { value = *from; }

BIOTOPE_HD void store_lanes(bool mask, float value, float* to) {
  if (mask) *to = value;
}

template <class F>
BIOTOPE_HD F load(const float* from) {
  F value;
  load_lanes(from, value);
  return value;
}

/// Adding zero turns -0 into 0: which of the two arises depends on what other lanes were doing.
template <class F>
BIOTOPE_HD void store(const MaskOf<F>& mask, const F& value, float* to) {
  store_lanes(mask, value + 0.0F, to);
}

template <class F>
BIOTOPE_HD F within(const F& value, const F& limit) {
  return least(most(value, -limit), limit);
}

/// cos(2 pi turns), to within 1e-6. A library's cosine differs from one processor to the next.
template <class F>
BIOTOPE_HD F cosine(const F& turns) {
  const F x = (0.25F - magnitude(turns - rounded(turns))) * (2 * kPi);
  const F square = x * x;
  F sum = fused(square, F(-1.0F / 39916800), F(1.0F / 362880));
  sum = fused(square, sum, F(-1.0F / 5040));
  sum = fused(square, sum, F(1.0F / 120));
  sum = fused(square, sum, F(-1.0F / 6));
  return fused(x * square, sum, x);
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

  [[nodiscard]] BIOTOPE_HD F dot(const Pair& other) const { return fused(x, other.x, y * other.y); }

  [[nodiscard]] BIOTOPE_HD F cross(const Pair& other) const {
    return fused(x, other.y, -(y * other.x));
  }

  [[nodiscard]] BIOTOPE_HD F length() const { return root(dot(*this)); }

  /// Turned anticlockwise by the angle whose cosine and sine are `by`.
  [[nodiscard]] BIOTOPE_HD Pair turned(const Pair& by) const {
    return {fused(x, by.x, -(y * by.y)), fused(x, by.y, y * by.x)};
  }
};

}  // namespace biotope::machines
