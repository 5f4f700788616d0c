#pragma once

#include "sim/particles/halting.hpp"
#include "sim/particles/state.hpp"
#include "sim/particles/streams.hpp"

namespace biotope::particles {

enum class ThermostatKind : uint8_t { kNone, kLangevin, kBussi };

/// The temperature moves in a straight line from `first` to `last` over `steps` steps. It is held
/// as k T, in units of mass x speed^2.
struct Bath {
  float first = 0;
  float last = 0;
  uint64_t steps = 0;

  [[nodiscard]] BIOTOPE_HD float at(uint64_t step) const {
    if (steps == 0) return first;
    const float done = static_cast<float>(min(step, steps)) / static_cast<float>(steps);
    return max(first + (last - first) * done, 0.0F);
  }
};

/// Langevin friction and noise over one step:  v' = c v + sqrt((1 - c^2) T / m) noise,  with
/// c = exp(-friction dt). Only the variance of the noise matters, so it is a sum of two uniform
/// numbers, which needs no logarithm and is the same on both back ends.
template <int kDimensions>
struct Langevin {
  State state;
  HaltCheck halt_check;
  uint64_t seed;
  Bath bath;
  float kept;  ///< c
  float lost;  ///< 1 - c^2

  BIOTOPE_HD void operator()(Index i) const {
    const uint64_t step = halt_check.now() / HaltCheck::kPerStep;
    Random random(seed, step, state.id[i], kThermostatStream);
    constexpr float kToUnitVariance = 2.4494897F / 65536;  // sqrt(6) / 2^16
    const float scale = sqrtf(lost * bath.at(step) / state.mass[i]) * kToUnitVariance;
    BIOTOPE_UNROLL
    for (int axis = 0; axis < kDimensions; ++axis) {
      const uint32_t word = random.word();
      const int noise = static_cast<int>(word >> 16) - static_cast<int>(word & 0xFFFFU);
      float& v = state.velocity[axis][i];
      v = kept * v + scale * static_cast<float>(noise);
    }
  }
};

}  // namespace biotope::particles
