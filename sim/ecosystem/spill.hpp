// Spent mass falls in pieces of 40, 40 and 20%. Cells gather the pieces as the next step starts,
// which needs neither atomics nor a pass of its own.
#pragma once

#include "sim/ecosystem/jar.hpp"

namespace biotope::ecosystem {

/// A piece lands in one of the six directions, or on the cell that it falls from.
inline constexpr uint32_t kUnderfoot = kDirections;

/// Three bits for each piece, from a 16-bit draw.
template <class Word>
BIOTOPE_HD Word draw_landings(const Word& draw) {
  Word rest = draw;
  Word landings = 0U;
  BIOTOPE_UNROLL
  for (int piece = 0; piece < 3; ++piece) {
    rest = (rest & 0xFFFFU) * (kUnderfoot + 1);
    landings = landings << 3 | rest >> 16;
  }
  return landings;
}

/// Spent mass as its pieces, divided once for the seven cells that they may land on.
template <class Word>
struct Spill {
  static constexpr int kLandingBits = 9;

  Word large;     ///< Each of the two large pieces.
  Word landings;  ///< Above them, how far the small piece is from half a large one.

  BIOTOPE_HD static Spill of(const Word& spent, const Word& landings) {
    const Word large = multiply_wide(spent << 1, 0xCCCCCCCDU).high >> 2;  // 2 * spent / 5
    return {large, (spent - (large << 1) - (large >> 1)) << kLandingBits | landings};
  }

  [[nodiscard]] BIOTOPE_HD Word landed_at(uint32_t place) const {
    const Word small = (large >> 1) + (landings >> kLandingBits);
    const Word misses = landings ^ place * 0b001'001'001U;
    return only_if((misses & 7U) == 0U, small) + only_if((misses & 7U << 3) == 0U, large) +
           only_if((misses & 7U << 6) == 0U, large);
  }
};

/// What a neighbour has dropped on this cell.
template <class Place>
BIOTOPE_HD auto fallen_from(const Jar& jar, const Place& site, uint32_t direction) {
  using Word = Place::Word;
  return Spill<Word>{site.beside(jar.spilt, direction), site.beside(jar.landings, direction)}
      .landed_at(opposite(direction));
}

/// Adds what has fallen on a cell to its fertilizer, and returns the total.
template <class Place>
BIOTOPE_HD auto gather_spills(const Jar& jar, const Place& site) {
  using Word = Place::Word;
  const Spill<Word> own{site.here(jar.spilt), site.here(jar.landings)};
  Word kept = own.landed_at(kUnderfoot);
  if (site.has_walls()) {
    // A piece that meets a wall drops back.
    for (uint32_t d = 0; d < kDirections; ++d) {
      if (site.wall(d)) kept = kept + own.landed_at(d);
    }
  }
  Wide<Word> fertilizer = site.here(jar.fertilizer);
  add(fertilizer, kept);
  // Two at a time, since two masses fit a word.
  BIOTOPE_UNROLL
  for (uint32_t d = 0; d < kDirections / 2; ++d) {
    add(fertilizer, fallen_from(jar, site, d) + fallen_from(jar, site, opposite(d)));
  }
  site.store(jar.fertilizer, fertilizer);
  return fertilizer;
}

}  // namespace biotope::ecosystem
