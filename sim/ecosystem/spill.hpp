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

/// How much of `spent` lands at `place`.
template <class Word>
BIOTOPE_HD Word landed(const Word& spent, const Word& landings, uint32_t place) {
  const Word large = multiply_wide(spent << 1, 0xCCCCCCCDU).high >> 2;  // 2 * spent / 5
  Word sum = select((landings & 7U) == place, spent - (large << 1), 0U);
  sum = select((landings & 7U << 3) == place << 3, sum + large, sum);
  return select((landings & 7U << 6) == place << 6, sum + large, sum);
}

/// What a neighbour has dropped on this cell.
template <class Place>
BIOTOPE_HD auto fallen_from(const Jar& jar, const Place& site, uint32_t direction) {
  return landed(site.beside(jar.spent, direction), site.beside(jar.landings, direction),
                opposite(direction));
}

/// Adds what has fallen on a cell to its fertilizer, and returns the total.
template <class Place>
BIOTOPE_HD auto gather_spills(const Jar& jar, const Place& site) {
  using Word = Place::Word;
  const Word own = site.here(jar.spent);
  const Word own_landings = site.here(jar.landings);
  Word kept = landed(own, own_landings, kUnderfoot);
  if (site.has_walls()) {
    // A piece that meets a wall drops back.
    for (uint32_t d = 0; d < kDirections; ++d) {
      if (site.wall(d)) kept = kept + landed(own, own_landings, d);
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
