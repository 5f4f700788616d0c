// The second pass: every cell picks one of the neighbours that claim it, and notes what that one
// would bring, so that the third pass can change cells in place.
#pragma once

#include "sim/ecosystem/jar.hpp"
#include "sim/ecosystem/memory.hpp"
#include "sim/ecosystem/streams.hpp"

namespace biotope::ecosystem {

/// A chance moves by up to `size`, and a threshold by up to that share of itself.
template <class Word>
BIOTOPE_HD Word mutated(uint32_t tactic, const Word& value, const Word& size, const Word& draw) {
  const Word share = (draw >> 1) * size >> 15;
  Word shift = share;
  if (!is_chance(tactic)) {
    // Rounded up, so that a threshold of 0 can grow.
    shift = select(share == 0U, 0U, multiply_wide(value, share << 16).high + 1U);
  }
  const Word most = is_chance(tactic) ? kCertain : kMostMass;
  return select((draw & 1U) != 0U, min(value + shift, most), value - min(value, shift));
}

struct Contest {
  template <class Place>
  BIOTOPE_HD static void at(const Jar& jar, const Place& site) {
    using Word = Place::Word;
    Intent<Word> best{0U};
    BIOTOPE_UNROLL
    for (uint32_t d = 0; d < kDirections; ++d) {
      const Intent<Word> claim{site.beside(jar.intent, d)};
      best.bits = select(claim.aim() == opposite(d) + 1, max(best.bits, claim.bits), best.bits);
    }
    site.store(jar.winner, best.aim());
    if (!any(best.aim() != 0U)) return;

    const Word source = source_of(best.aim());
    const Word species = site.toward(jar.species, source);
    const Word mass = site.toward(jar.mass, source);
    const Word left = mass - jar.rules.cost(species, best.action(), mass);
    site.store(jar.arriving_species, species);
    site.store(jar.arriving_mass, select(best.action() == kCopy, left >> 1, left));
    if (jar.has_traits) bring_traits(jar, site, best, species);
  }

 private:
  template <class Place, class Word>
  BIOTOPE_HD static void bring_traits(const Jar& jar, const Place& site, const Intent<Word>& claim,
                                      const Word& species) {
    const Word source = source_of(claim.aim());
    if (jar.traits[kMemory] != nullptr) {
      const Word memory =
          carried_toward(site.toward(jar.traits[kMemory], source), claim.aim() - 1U);
      // Where some ground stays fertile, that is a better place to remember than the last meal.
      const auto memorable =
          jar.downhill != nullptr ? site.here(jar.downhill) == 0U : claim.action() == kHunt;
      site.store(jar.arriving_traits[kMemory], select(memorable, 0U, memory));
    }
    const Word mutable_tactics = select(claim.action() == kCopy, jar.rules.inherited[species], 0U);
    for (uint32_t tactic = 0; tactic < kTactics; ++tactic) {
      if (jar.traits[tactic] == nullptr) continue;
      Word value = site.toward(jar.traits[tactic], source);
      const auto may_mutate = (mutable_tactics & 1U << tactic) != 0U;
      if (any(may_mutate)) {
        const Draws<Word> dice(jar.seed, *jar.step, site.cell() * kTactics + tactic,
                               kMutationStream);
        value =
            select(may_mutate && dice.half(0) < jar.rules.mutation_chance[species],
                   mutated(tactic, value, jar.rules.mutation_size[species], dice.half(1)), value);
      }
      site.store(jar.arriving_traits[tactic], value);
    }
  }
};

}  // namespace biotope::ecosystem
