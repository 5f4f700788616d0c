// What a rule needs in order to compile for both back ends.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#ifdef __CUDACC__
#define BIOTOPE_HD __host__ __device__ __forceinline__
#else
#define BIOTOPE_HD [[gnu::always_inline]] inline
#endif

#ifdef __CUDA_ARCH__
#define BIOTOPE_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define BIOTOPE_UNROLL
#else
#define BIOTOPE_UNROLL _Pragma("GCC unroll 16")
#endif

namespace biotope {

using std::int32_t;
using std::int64_t;
using std::size_t;
using std::uint16_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;

/// A row of a table, or an item of a loop.
using Index = uint32_t;

inline constexpr float kPi = 3.14159265358979F;

// By value, unlike std::min and std::max: kernels cannot take the address of a host constant.
template <class T>
BIOTOPE_HD constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
BIOTOPE_HD constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

template <class T>
BIOTOPE_HD constexpr T clamped(T value, T low, T high) {
  return lesser(greater(value, low), high);
}

template <class T>
BIOTOPE_HD constexpr T divide_up(T count, T group) {
  return (count + group - 1) / group;
}

template <class T>
BIOTOPE_HD constexpr T round_up(T count, T group) {
  return divide_up(count, group) * group;
}

/// Floats that are not negative have bits in the same order as their values.
BIOTOPE_HD uint32_t bits_of(float value) { return __builtin_bit_cast(uint32_t, value); }

/// a * b + c. The compilers are told not to fuse on their own, since a rule inlined in two places
/// could then round in two ways; this is how a hot rule asks the GPU for its fused instruction.
BIOTOPE_HD float mul_add(float a, float b, float c) {
#ifdef __CUDA_ARCH__
  return fmaf(a, b, c);
#else
  return a * b + c;
#endif
}

}  // namespace biotope
