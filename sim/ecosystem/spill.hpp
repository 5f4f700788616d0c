// Spent mass falls in pieces of 40, 40 and 20%. Cells gather the pieces as the next step starts,
// which needs neither atomics nor a pass of its own.
#pragma once

#include "sim/ecosystem/jar.hpp"

namespace biotope::ecosystem {

/// A piece lands in one of the six directions, or on the cell that it falls from.
inline constexpr uint32_t kUnderfoot = kDirections;

/// Three bits for each piece, from a 16-bit draw.
template <class Word>
BIOTOPE_HD Word draw_landings(Word draw) {
  Word landings = 0U;
  BIOTOPE_UNROLL
  for (int piece = 0; piece < 3; ++piece) {
    draw = (draw & 0xFFFFU) * (kUnderfoot + 1);
    landings = landings << 3 | draw >> 16;
  }
  return landings;
}

/// How much of `spent` lands at `place`.
template <class Word>
BIOTOPE_HD Word landed(const Word& spent, const Word& landings, uint32_t place) {
  const Word large = multiply_wide(spent << 1, 0xCCCCCCCDU).high >> 2;  // 2 * spent / 5
  Word sum = choose((landings & 7U) == place, spent - (large << 1), 0U);
  sum = choose((landings & 7U << 3) == place << 3, sum + large, sum);
  return choose((landings & 7U << 6) == place << 6, sum + large, sum);
}

/// Adds what has fallen on a cell to its fertilizer, and returns the total.
template <class Place>
BIOTOPE_HD auto gather_spills(const Jar& jar, const Place& site) {
  using Word = Place::Word;
  const Word own = site.here(jar.spent);
  const Word own_landings = site.here(jar.landings);
  Wide<Word> fertilizer = site.here(jar.fertilizer);
  add(fertilizer, landed(own, own_landings, kUnderfoot));
  BIOTOPE_UNROLL
  for (uint32_t d = 0; d < kDirections; ++d) {
    // A piece that meets a wall drops back.
    add(fertilizer, site.wall(d) ? landed(own, own_landings, d)
                                 : landed(site.beside(jar.spent, d), site.beside(jar.landings, d),
                                          opposite(d)));
  }
  site.store(jar.fertilizer, fertilizer);
  return fertilizer;
}

}  // namespace biotope::ecosystem
