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

// For a loop whose body is too large to repeat.
#ifdef __CUDA_ARCH__
#define BIOTOPE_KEEP_LOOP _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define BIOTOPE_KEEP_LOOP
#else
#define BIOTOPE_KEEP_LOOP _Pragma("GCC unroll 1")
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
BIOTOPE_HD constexpr T min(T a, T b) {
  return b < a ? b : a;
}

template <class T>
BIOTOPE_HD constexpr T max(T a, T b) {
  return a < b ? b : a;
}

#ifdef __CUDA_ARCH__
// One instruction each, where a comparison and a choice are two.
BIOTOPE_HD float min(float a, float b) { return fminf(a, b); }
BIOTOPE_HD float max(float a, float b) { return fmaxf(a, b); }
#endif

template <class T>
BIOTOPE_HD constexpr T clamped(T value, T low, T high) {
  return min(max(value, low), high);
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

inline constexpr Index kNoIndex = ~Index{0};

/// Lets a CPU fetch early what a later item will need. A GPU has other warps to run meanwhile.
BIOTOPE_HD void prefetch([[maybe_unused]] const void* address) {
#ifndef __CUDA_ARCH__
  __builtin_prefetch(address);
#endif
}

}  // namespace biotope
