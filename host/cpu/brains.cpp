// Brains, a tile at a time: each lane of a vector is another agent.
#include <cstring>

#include "host/cpu/backend.hpp"
#include "sim/agents/brains.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/cpu/brains.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace biotope::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr Index kTile = TiledWeights::kTile;
constexpr hn::CappedTag<float, kTile> kFloats;
constexpr hn::RebindToSigned<decltype(kFloats)> kInts;
constexpr size_t kLanes = hn::MaxLanes(kFloats);
constexpr size_t kVectors = kTile / kLanes;
using Floats = hn::Vec<decltype(kFloats)>;

/// Both activations are scale / (1 + 2^(rate x)) + shift.
struct Curve {
  float rate;
  float scale;
  float shift;
};

constexpr float kLog2E = 1.44269504F;
constexpr Curve kTanh{-2 * kLog2E, 2, -1};
constexpr Curve kSigmoid{-kLog2E, 1, 0};

HWY_INLINE Floats activate(Floats sum, Curve curve) {
  const auto all = [](float value) HWY_ATTR { return hn::Set(kFloats, value); };
  const Floats power = hn::Min(hn::Max(hn::Mul(sum, all(curve.rate)), all(-60)), all(60));
  const auto whole = hn::NearestInt(power);
  const Floats rest = hn::Sub(power, hn::ConvertTo(kFloats, whole));
  // The Taylor series of 2^rest, good to 2e-7 within a half of zero.
  Floats series = all(1.5403530e-4F);
  for (const float term :
       {1.3333558e-3F, 9.6181291e-3F, 5.5504109e-2F, 2.4022651e-1F, 6.9314718e-1F, 1.0F}) {
    series = hn::MulAdd(series, rest, all(term));
  }
  const Floats exponential =
      hn::BitCast(kFloats, hn::Add(hn::BitCast(kInts, series), hn::ShiftLeft<23>(whole)));
  return hn::Add(hn::Div(all(curve.scale), hn::Add(exponential, all(1))), all(curve.shift));
}

/// Returns where the next layer's weights start.
HWY_INLINE const float* run_layer(const float* weights, const float* const* inputs, uint32_t fan_in,
                                  float (*outputs)[kTile], uint32_t width, Curve curve) {
  // The pass is bound by memory, and the processor's own prefetcher stops at each page.
  constexpr size_t kAhead = 32 * kTile;
  const auto next = [&]() HWY_ATTR {
    __builtin_prefetch(weights + kAhead);
    __builtin_prefetch(weights + kAhead + kTile / 2);
    return std::exchange(weights, weights + kTile);
  };
  for (uint32_t neuron = 0; neuron < width; ++neuron) {
    Floats sums[kVectors];
    const float* bias = next();
    for (size_t v = 0; v < kVectors; ++v) sums[v] = hn::Load(kFloats, bias + v * kLanes);
    for (uint32_t from = 0; from < fan_in; ++from) {
      const float* weight = next();
      for (size_t v = 0; v < kVectors; ++v) {
        sums[v] = hn::MulAdd(hn::Load(kFloats, weight + v * kLanes),
                             hn::Load(kFloats, inputs[from] + v * kLanes), sums[v]);
      }
    }
    for (size_t v = 0; v < kVectors; ++v) {
      hn::Store(activate(sums[v], curve), kFloats, outputs[neuron] + v * kLanes);
    }
  }
  return weights;
}

HWY_INLINE void store_living(const float* values, const uint8_t* vacant, float* to) {
  const hn::Rebind<uint8_t, decltype(kFloats)> bytes;
  for (size_t lane = 0; lane < kTile; lane += kLanes) {
    const auto alive =
        hn::Eq(hn::PromoteTo(kInts, hn::LoadU(bytes, vacant + lane)), hn::Zero(kInts));
    hn::Store(hn::IfThenElse(hn::RebindMask(kFloats, alive), hn::Load(kFloats, values + lane),
                             hn::Load(kFloats, to + lane)),
              kFloats, to + lane);
  }
}

}  // namespace

void think_range(const BrainView& brains, const uint8_t* vacant, Index begin, Index end) {
  const BrainShape& shape = brains.shape;
  alignas(64) float values[2][BrainShape::kMostWidth][kTile];
  const float* inputs[BrainShape::kMostWidth];
  for (Index slot = begin; slot < end; slot += kTile) {
    if (std::memchr(vacant + slot, 0, kTile) == nullptr) continue;
    const float* weights = brains.genomes[slot].first;
    for (uint32_t i = 0; i < shape.widths[0]; ++i) inputs[i] = brains.input(i) + slot;
    for (uint32_t layer = 0; layer < shape.layers; ++layer) {
      const bool sigmoid = layer + 1 == shape.layers && shape.output == Activation::kSigmoid;
      const uint32_t width = shape.widths[layer + 1];
      weights = run_layer(weights, inputs, shape.widths[layer], values[layer % 2], width,
                          sigmoid ? kSigmoid : kTanh);
      for (uint32_t i = 0; i < width; ++i) inputs[i] = values[layer % 2][i];
    }
    for (uint32_t i = 0; i < shape.widths[shape.layers]; ++i) {
      store_living(inputs[i], vacant + slot, brains.output(i) + slot);
    }
  }
}

}  // namespace biotope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace biotope {

HWY_EXPORT(think_range);

void think(CpuBackend& backend, const BrainView& brains, const uint8_t* vacant) {
  backend.for_ranges("think", brains.slots, 32 * TiledWeights::kTile, [&](Index begin, Index end) {
    HWY_DYNAMIC_DISPATCH(think_range)(brains, vacant, begin, end);
  });
}

}  // namespace biotope
#endif
