// Small things that brains, populations and their searches share.
#pragma once

#include <atomic>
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

/// For a word that other threads of the same pass may be changing.
BIOTOPE_HD uint64_t atomic_load(uint64_t* word) {
#ifdef __CUDA_ARCH__
  return *static_cast<volatile uint64_t*>(word);
#else
  return std::atomic_ref(*word).load(std::memory_order_relaxed);
#endif
}

BIOTOPE_HD void atomic_store(uint64_t* word, uint64_t value) {
#ifdef __CUDA_ARCH__
  *static_cast<volatile uint64_t*>(word) = value;
#else
  std::atomic_ref(*word).store(value, std::memory_order_relaxed);
#endif
}

/// Lets a CPU fetch early what a later item will need. A GPU has other warps to run meanwhile.
BIOTOPE_HD void prefetch([[maybe_unused]] const void* address) {
#ifndef __CUDA_ARCH__
  __builtin_prefetch(address);
#endif
}

}  // namespace biotope
