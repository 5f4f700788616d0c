// The instruction set that CPU kernels use, chosen once for the whole process.
#pragma once

#include <cstdint>
#include <string>

namespace biotope {

enum class Isa : std::uint8_t { kBaseline, kAvx2, kAvx512 };

/// The best that this processor has, unless `limit_isa` has lowered it.
Isa active_isa();

/// Holds every kernel, Highway's too, to at most this set. Call it while no world exists.
void limit_isa(Isa isa);

/// "baseline", "avx2" or "avx512".
std::string isa_name(Isa isa);
Isa parse_isa(const std::string& name);

template <class Work>
[[gnu::flatten]] void run_baseline(const Work& work) {
  work();
}

#ifdef __x86_64__
template <class Work>
[[gnu::flatten, gnu::target("avx2,fma,bmi2")]] void run_avx2(const Work& work) {
  work();
}

#ifdef __clang__
#define BIOTOPE_AVX512 "avx512f,avx512vl,avx512dq,avx512bw,fma,bmi2"
#else
#define BIOTOPE_AVX512 "avx512f,avx512vl,avx512dq,avx512bw,fma,bmi2,prefer-vector-width=512"
#endif

template <class Work>
[[gnu::flatten, gnu::target(BIOTOPE_AVX512)]] void run_avx512(const Work& work) {
  work();
}
#endif

/// Runs `work`, with all that it calls inlined and compiled for `isa`, so that its loops vectorise.
template <class Work>
void run_as([[maybe_unused]] Isa isa, const Work& work) {
#if defined(__x86_64__) && !defined(BIOTOPE_BASELINE_RULES)
  if (isa == Isa::kAvx512) return run_avx512(work);
  if (isa == Isa::kAvx2) return run_avx2(work);
#endif
  run_baseline(work);
}

}  // namespace biotope
