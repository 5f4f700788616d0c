// How a GPU's work on trials is cut up, so that no launch is long enough to stall a display.
#pragma once

#include "sim/engine/portable.hpp"

namespace biotope::machines {

// A substep is thousands of instructions. The first limit bounds the time of one thread, and the
// second that of a small GPU which is full.
inline constexpr uint32_t kMostSubstepsInTurn = 256;
inline constexpr uint32_t kMostSubstepsInAll = 1U << 22;

/// Enough to fill a large card. Trials are grouped by body plan only within so many rows, since
/// gathering them from further apart would miss the cache.
inline constexpr Index kMostRows = 1U << 17;

struct Launch {
  Index first;
  Index rows;
  uint32_t steps;
};

/// Calls `visit` with launches that together take each of `count` trials through `steps` steps.
template <class Visit>
void for_each_launch(Index count, uint32_t steps, uint32_t substeps, const Visit& visit) {
  constexpr Index kAlignment = 32;
  const Index most_rows = min(kMostRows, kMostSubstepsInAll / substeps / kAlignment * kAlignment);
  for (Index first = 0; first < count; first += most_rows) {
    const Index rows = min(most_rows, count - first);
    const uint32_t at_once = min(kMostSubstepsInTurn, kMostSubstepsInAll / rows) / substeps;
    for (uint32_t taken = 0; taken < steps; taken += at_once) {
      visit(Launch{first, rows, min(at_once, steps - taken)});
    }
  }
}

}  // namespace biotope::machines
