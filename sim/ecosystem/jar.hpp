// All that a step reads and writes. A step is three passes over the grid: decide.hpp, contest.hpp
// and act.hpp. Each writes only to its own cell, and only to planes that it reads from no other.
#pragma once

#include "sim/ecosystem/grid.hpp"
#include "sim/ecosystem/rules.hpp"
#include "sim/engine/table.hpp"

namespace biotope::ecosystem {

/// Besides mass and heading, an agent may carry its own tactics and then a memory.
inline constexpr uint32_t kMemory = kTactics;
inline constexpr uint32_t kTraits = kTactics + 1;

struct Jar {
  Grid grid;
  Rules rules;
  uint64_t seed;
  uint64_t* step;

  uint64_t* fertilizer;
  uint8_t* species;
  uint8_t* heading;
  uint32_t* mass;
  uint32_t* traits[kTraits];  ///< Null where no species has that trait.
  bool has_traits;

  // Null unless a species has a brain. See brain.hpp.
  Planes<uint32_t> brain;
  uint8_t* choice;  ///< 0 without a brain; else the low bits of an intent, under a bit that is set.

  // Null unless fertilizer runs off. See runoff.hpp.
  uint8_t* downhill;  ///< One more than the direction in which it runs, or 0 where it stays.
  uint32_t* running_off;
  uint32_t runoff;  ///< A share of 2^32.

  // From `decide`.
  uint32_t* intent;

  // From `contest`: the neighbour that has won this cell, and what it would bring.
  uint8_t* winner;  ///< Its aim, or 0.
  uint8_t* arriving_species;
  uint32_t* arriving_mass;
  uint32_t* arriving_traits[kTraits];

  // From `act`: mass that is still falling. See spill.hpp.
  uint32_t* spilt;
  uint16_t* landings;

  /// The agent's own, if its species inherits it.
  template <class Place, class Word>
  [[nodiscard]] BIOTOPE_HD Word tactic(const Place& site, const Word& code, Tactic which) const {
    const Word usual = rules.tactics[which][code];
    if (traits[which] == nullptr) return usual;
    return select((rules.inherited[code] & 1U << which) != 0U, site.here(traits[which]), usual);
  }
};

/// What an agent means to do, in a word. Its upper 25 bits are random, so of several claims on a
/// cell the greatest word wins.
template <class Word>
struct Intent {
  Word bits;

  BIOTOPE_HD static Intent of(const Word& priority, const Word& landings, const Word& action,
                              const Word& aim) {
    return {priority << 16 | landings << 6 | action << 3 | aim};
  }

  /// One more than the direction of the cell that it claims, or 0.
  [[nodiscard]] BIOTOPE_HD Word aim() const { return bits & 7U; }
  [[nodiscard]] BIOTOPE_HD Word action() const { return bits >> 3 & 7U; }
  [[nodiscard]] BIOTOPE_HD Word landings() const { return bits >> 6 & 0x1FFU; }
};

/// Where a claim with this aim comes from, as seen from the claimed cell.
template <class Word>
BIOTOPE_HD Word source_of(const Word& aim) {
  return select(aim > 3U, aim - 4U, aim + 2U);
}

}  // namespace biotope::ecosystem
