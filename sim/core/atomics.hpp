// The only atomics that rules may use: on integers, where the order of arrival cannot show.
#pragma once

#include <atomic>
#include <concepts>
#include <type_traits>

#include "sim/core/portable.hpp"

namespace biotope {

template <class T>
concept AtomicWord = std::same_as<T, uint32_t> || std::same_as<T, uint64_t>;

/// CUDA's 64-bit atomics take `unsigned long long`, which is not the type of uint64_t.
template <AtomicWord T>
using CudaWord = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;

template <AtomicWord T>
BIOTOPE_HD void atomic_add(T* target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<CudaWord<T>*>(target), CudaWord<T>{value});
#else
  std::atomic_ref(*target).fetch_add(value, std::memory_order_relaxed);
#endif
}

template <AtomicWord T>
BIOTOPE_HD void atomic_min(T* target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  atomicMin(reinterpret_cast<CudaWord<T>*>(target), CudaWord<T>{value});
#else
  const std::atomic_ref shared(*target);
  T seen = shared.load(std::memory_order_relaxed);
  while (value < seen && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
#endif
}

template <AtomicWord T>
BIOTOPE_HD void atomic_max(T* target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  atomicMax(reinterpret_cast<CudaWord<T>*>(target), CudaWord<T>{value});
#else
  const std::atomic_ref shared(*target);
  T seen = shared.load(std::memory_order_relaxed);
  while (value > seen && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
#endif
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

}  // namespace biotope
