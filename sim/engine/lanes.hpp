// A heavy rule is a template on its lane type: a number in a CUDA thread, and a SIMD vector on the
// CPU. So it uses `select` where plain code would branch, and branches only on `any`. These, with
// `min` and `max`, are the operations on one lane; host/cpu/lanes-inl.hpp has them for a vector.
#pragma once

#include "sim/engine/portable.hpp"

namespace biotope {

/// What comparing two V gives.
template <class V>
using MaskOf = decltype(V{} < V{});

BIOTOPE_HD bool any(bool mask) { return mask; }
BIOTOPE_HD float select(bool mask, float yes, float no) { return mask ? yes : no; }
BIOTOPE_HD uint32_t select(bool mask, uint32_t yes, uint32_t no) { return mask ? yes : no; }
BIOTOPE_HD float only_below(float test, float limit, float value) {
  return test < limit ? value : 0;
}

/// a * b + c, rounded once. The compilers are told not to fuse by themselves, since a rule inlined
/// in two places could then round in two ways.
BIOTOPE_HD float mul_add(float a, float b, float c) { return fmaf(a, b, c); }

BIOTOPE_HD float magnitude(float value) { return fabsf(value); }
BIOTOPE_HD float square_root(float value) { return sqrtf(value); }
BIOTOPE_HD float round_nearest(float value) { return rintf(value); }
BIOTOPE_HD float round_down(float value) { return floorf(value); }

// These two are approximate, to 2 units in the last place, and differ between back ends. CUDA's own
// functions would add a slow path for subnormal numbers.

BIOTOPE_HD float inverse_root(float value) {
#ifdef __CUDA_ARCH__
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return 1 / sqrtf(value);
#endif
}

BIOTOPE_HD float quotient(float a, float b) {
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(b));
  return a * b;
#else
  return a / b;
#endif
}

BIOTOPE_HD void load_lanes(const float* from, float& value) { value = *from; }
BIOTOPE_HD void store_lanes(bool mask, float value, float* to) {
  if (mask) *to = value;
}

template <class V>
BIOTOPE_HD V load(const float* from) {
  V value;
  load_lanes(from, value);
  return value;
}

}  // namespace biotope
