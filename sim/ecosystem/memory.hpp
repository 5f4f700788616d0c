// An agent's memory is the way back to its last meal or, with runoff, to fertile ground: two signed
// 16-bit counts of steps, to the east and to the north-east. Being relative, it works across a
// wrapped edge.
#pragma once

#include "sim/ecosystem/grid.hpp"

namespace biotope::ecosystem {

/// The memory after a step in `direction`.
template <class Word>
BIOTOPE_HD Word carried_toward(const Word& memory, const Word& direction) {
  Word east = memory;
  Word north_east = memory >> 16;
  east = select(direction == 0U || direction == 5U, east - 1U, east);
  east = select(direction == 2U || direction == 3U, east + 1U, east);
  north_east = select(direction == 1U || direction == 2U, north_east - 1U, north_east);
  north_east = select(direction > 3U, north_east + 1U, north_east);
  return north_east << 16 | (east & 0xFFFFU);
}

template <class Word>
struct WayBack {
  Word direction = 0U;
  Word steps = 0U;

  BIOTOPE_HD explicit WayBack(const Word& memory) {
    // All three cube coordinates, offset so that they compare as unsigned numbers.
    constexpr uint32_t kZero = 1U << 18;
    const Word q = ((memory & 0xFFFFU) ^ 0x8000U) + (kZero - 0x8000U);
    const Word r = (memory >> 16 ^ 0x8000U) + (kZero - 0x8000U);
    const Word s = 3 * kZero - q - r;
    // A step raises one coordinate and lowers another: the best mends the widest gap.
    const Word gaps[kDirections] = {q - s, r - s, r - q, s - q, s - r, q - r};
    Word widest = 0U;
    BIOTOPE_UNROLL
    for (uint32_t d = 0; d < kDirections; ++d) {
      direction = select(gaps[d] + kZero > widest, d, direction);
      widest = max(widest, gaps[d] + kZero);
    }
    steps = max(max(max(q, r), s), 2 * kZero - min(min(q, r), s)) - kZero;
  }
};

}  // namespace biotope::ecosystem
