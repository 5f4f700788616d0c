// The ecosystem's lane type is a `Word`: a uint32_t for one cell, or a vector for a run of cells.
// These are the integer operations that it adds to lanes.hpp.
#pragma once

#include "sim/engine/lanes.hpp"
#include "sim/engine/random.hpp"

namespace biotope::ecosystem {

template <class Word>
struct Wide {
  Word low;
  Word high;
};

BIOTOPE_HD uint32_t look_up(const uint32_t* table, uint32_t at) { return table[at]; }

BIOTOPE_HD uint32_t only_if(bool holds, uint32_t value) { return holds ? value : 0; }

BIOTOPE_HD Wide<uint32_t> multiply_wide(uint32_t a, uint32_t b) {
  const uint64_t product = uint64_t{a} * b;
  return {static_cast<uint32_t>(product), static_cast<uint32_t>(product >> 32)};
}

template <class Word>
BIOTOPE_HD void add(Wide<Word>& sum, const Word& amount) {
  sum.low = sum.low + amount;
  sum.high = select(sum.low < amount, sum.high + 1U, sum.high);
}

template <class Word>
BIOTOPE_HD void subtract(Wide<Word>& sum, const Word& amount) {
  sum.high = select(sum.low < amount, sum.high - 1U, sum.high);
  sum.low = sum.low - amount;
}

/// The first four words of `Random(seed, step, id, stream)`, for every lane's id at once.
template <class Word>
struct Draws {
  Word word[4];

  Draws() = default;

  BIOTOPE_HD Draws(uint64_t seed, uint64_t step, const Word& id, RandomStream stream)
      : word{id, static_cast<uint32_t>(step), static_cast<uint32_t>(step >> 32) << 16,
             static_cast<uint32_t>(stream) << 24} {
    auto key_low = static_cast<uint32_t>(seed);
    auto key_high = static_cast<uint32_t>(seed >> 32);
    BIOTOPE_UNROLL
    for (int round = 0; round < PHILOX4x32_DEFAULT_ROUNDS; ++round) {
      const Wide<Word> first = multiply_wide(word[0], PHILOX_M4x32_0);
      const Wide<Word> second = multiply_wide(word[2], PHILOX_M4x32_1);
      word[0] = second.high ^ (word[1] ^ key_low);
      word[1] = second.low;
      word[2] = first.high ^ (word[3] ^ key_high);
      word[3] = first.low;
      key_low += PHILOX_W32_0;
      key_high += PHILOX_W32_1;
    }
  }

  /// One of eight numbers below 2^16.
  [[nodiscard]] BIOTOPE_HD Word half(int which) const {
    return which % 2 == 0 ? word[which / 2] & 0xFFFFU : word[which / 2] >> 16;
  }
};

}  // namespace biotope::ecosystem
