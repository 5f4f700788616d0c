// The species as kernels see them: a short table of whole numbers for each property.
#pragma once

#include "sim/ecosystem/words.hpp"

namespace biotope::ecosystem {

/// Code 0 is an empty cell. Eight entries fit one AVX2 register, so a look-up is one instruction.
inline constexpr uint32_t kCodes = 8;
inline constexpr uint32_t kMostSpecies = kCodes - 1;

/// No agent eats beyond this, so the sum of two masses never overflows.
inline constexpr uint32_t kMostMass = 0x7FFFFFFF;

/// A chance of 1.
inline constexpr uint32_t kCertain = 1U << 16;

enum Action : uint8_t { kIdle, kBite, kMove, kHunt, kCopy, kDie, kActions };

/// What can be inherited: thresholds of mass, then chances.
enum Tactic : uint8_t {
  kCopyAbove,
  kEarlyCopyAbove,
  kSnackBelow,
  kRestBelow,
  kWanderAbove,
  kEarlyCopyChance,
  kSnackChance,
  kTurnChance,
  kRestChance,
  kWanderChance,
  kReturnChance,
  kTactics,
};

BIOTOPE_HD constexpr bool is_chance(uint32_t tactic) { return tactic >= kEarlyCopyChance; }

/// Bits of `Rules::habits`.
enum Habit : uint8_t {
  kLooksAround = 1,
  kTurnsWhenBlocked = 2,
  kRoams = 4,
  kThinks = 8,
  kRemembers = 16
};

struct BySpecies {
  uint32_t of[kCodes] = {};

  template <class Word>
  BIOTOPE_HD Word operator[](const Word& code) const {
    return look_up(of, code);
  }
};

struct Rules {
  BySpecies minimum_mass;
  BySpecies bite;
  BySpecies prey;  ///< A bit for each code, as are the snacks.
  BySpecies snacks;
  BySpecies habits;
  BySpecies return_beyond;
  BySpecies costs[kActions];  ///< Shares of 2^32.
  BySpecies tactics[kTactics];
  BySpecies inherited;  ///< A bit for each tactic.
  BySpecies mutation_chance;
  BySpecies mutation_size;
  BySpecies brain_mutations;

  /// What an action takes from an agent, rounded up.
  template <class Word>
  [[nodiscard]] BIOTOPE_HD Word cost(const Word& species, const Word& action,
                                     const Word& mass) const {
    const Wide<Word> product = multiply_wide(mass, share(species, action));
    return select(product.low == 0U, product.high, product.high + 1U);
  }

  [[nodiscard]] BIOTOPE_HD uint32_t share(uint32_t species, uint32_t action) const {
    return costs[action][species];
  }

  /// A vector can look in only one short table at a time.
  template <class Word>
  [[nodiscard]] BIOTOPE_HD Word share(const Word& species, const Word& action) const {
    Word found = costs[kIdle][species];
    BIOTOPE_UNROLL
    for (uint32_t other = kBite; other < kActions; ++other) {
      found = select(action == other, costs[other][species], found);
    }
    return found;
  }
};

template <class Word>
BIOTOPE_HD auto has_bit(const Word& bits, const Word& which) {
  return (bits >> which & 1U) != 0U;
}

}  // namespace biotope::ecosystem
