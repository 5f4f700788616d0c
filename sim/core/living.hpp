// Small things that brains, populations and their searches share.
#pragma once

#include "sim/core/portable.hpp"

namespace biotope {

inline constexpr Index kNoIndex = ~Index{0};

/// Lets a CPU fetch early what a later item will need. A GPU has other warps to run meanwhile.
BIOTOPE_HD void prefetch([[maybe_unused]] const void* address) {
#ifndef __CUDA_ARCH__
  __builtin_prefetch(address);
#endif
}

}  // namespace biotope
