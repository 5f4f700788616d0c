// The only atomics that rules may use: on integers, where the order of arrival cannot show.
#pragma once

#ifdef __CUDACC__
#include <cuda/atomic>
#else
#include <atomic>
#endif
#include <concepts>

#include "sim/engine/portable.hpp"

namespace biotope {

#ifdef __CUDACC__
template <std::unsigned_integral T>
using AtomicRef = cuda::atomic_ref<T, cuda::thread_scope_device>;
inline constexpr auto kRelaxed = cuda::memory_order_relaxed;
#else
template <std::unsigned_integral T>
using AtomicRef = std::atomic_ref<T>;
inline constexpr auto kRelaxed = std::memory_order_relaxed;
#endif

BIOTOPE_HD uint64_t atomic_load(uint64_t* word) {
  return AtomicRef<uint64_t>(*word).load(kRelaxed);
}

BIOTOPE_HD void atomic_store(uint64_t* word, uint64_t value) {
  AtomicRef<uint64_t>(*word).store(value, kRelaxed);
}

template <class T>
BIOTOPE_HD void atomic_add(T* target, std::type_identity_t<T> value) {
  AtomicRef<T>(*target).fetch_add(value, kRelaxed);
}

template <class T>
BIOTOPE_HD void atomic_or(T* target, std::type_identity_t<T> value) {
  AtomicRef<T>(*target).fetch_or(value, kRelaxed);
}

// The standard library has no `fetch_min` or `fetch_max` before C++26.

template <class T>
BIOTOPE_HD void atomic_min(T* target, std::type_identity_t<T> value) {
  const AtomicRef<T> shared(*target);
#ifdef __CUDACC__
  shared.fetch_min(value, kRelaxed);
#else
  for (T seen = shared.load(kRelaxed);
       value < seen && !shared.compare_exchange_weak(seen, value, kRelaxed);) {
  }
#endif
}

template <class T>
BIOTOPE_HD void atomic_max(T* target, std::type_identity_t<T> value) {
  const AtomicRef<T> shared(*target);
#ifdef __CUDACC__
  shared.fetch_max(value, kRelaxed);
#else
  for (T seen = shared.load(kRelaxed);
       value > seen && !shared.compare_exchange_weak(seen, value, kRelaxed);) {
  }
#endif
}

}  // namespace biotope
