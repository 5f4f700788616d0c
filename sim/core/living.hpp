// Small things that brains, populations and their searches share.
#pragma once

#include <cstring>

#include "sim/core/portable.hpp"

namespace biotope {

inline constexpr Index kNoIndex = ~Index{0};

/// Floats that are not negative have bits in the same order as their values.
BIOTOPE_HD uint32_t bits_of(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

/// Lets a CPU fetch early what a later item will need. A GPU has other warps to run meanwhile.
BIOTOPE_HD void prefetch([[maybe_unused]] const void* address) {
#ifndef __CUDA_ARCH__
  __builtin_prefetch(address);
#endif
}

}  // namespace biotope
