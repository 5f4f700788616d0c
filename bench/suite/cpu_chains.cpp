// Left to vectorise this by itself, GCC keeps the chains in memory and reaches half the rate.
#include "bench/suite/cpu_chains.hpp"

#include "bench/suite/rig.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/suite/cpu_chains.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace biotope::bench::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void run_chains(float* values, size_t count) {
  constexpr hn::CappedTag<float, 16> kFloats;
  constexpr size_t kLanes = hn::MaxLanes(kFloats);
  // Enough to hide the latency, and few enough for AVX2's registers.
  constexpr size_t kVectors = 12;
  static_assert(Rig::kChains % (kVectors * kLanes) == 0);
  const auto factor = hn::Set(kFloats, Rig::kFactor);
  const auto offset = hn::Set(kFloats, Rig::kOffset);
  for (float* at = values; at != values + count; at += kVectors * kLanes) {
    hn::Vec<decltype(kFloats)> chains[kVectors];
    BIOTOPE_UNROLL
    for (size_t k = 0; k < kVectors; ++k) chains[k] = hn::LoadU(kFloats, at + k * kLanes);
    for (int round = 0; round < Rig::kRounds; ++round) {
      BIOTOPE_UNROLL
      for (auto& chain : chains) chain = hn::MulAdd(chain, factor, offset);
    }
    BIOTOPE_UNROLL
    for (size_t k = 0; k < kVectors; ++k) hn::StoreU(chains[k], kFloats, at + k * kLanes);
  }
}

}  // namespace biotope::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace biotope::bench {

HWY_EXPORT(run_chains);

void run_chains(float* values, size_t count) { HWY_DYNAMIC_DISPATCH(run_chains)(values, count); }

}  // namespace biotope::bench
#endif
