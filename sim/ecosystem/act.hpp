// The third pass: actions take effect. A claim holds if it won its cell and nobody hunts its maker.
// Both ends of a claim work that out from the same two winners, so no mass is made or lost.
#pragma once

#include "sim/ecosystem/jar.hpp"
#include "sim/ecosystem/spill.hpp"

namespace biotope::ecosystem {

struct Act {
  template <class Place>
  BIOTOPE_HD static void at(const Jar& jar, const Place& site) {
    using Word = Place::Word;
    using Mask = Place::Mask;
    const Word species = site.here(jar.species);
    const Word winner = site.here(jar.winner);
    if (!any((species | winner) != 0U)) {
      site.store(jar.spilt, 0U);
      site.store(jar.landings, 0U);
      return;
    }

    const Intent<Word> intent{site.here(jar.intent)};
    const Word mass = site.here(jar.mass);
    const Mask claims = intent.aim() != 0U;
    const Mask claimed = winner != 0U;
    Mask fails = claimed;
    Mask taken_over = claimed;
    if (any(claims || claimed)) {
      // A claimed cell looks at its winner; any other looks at the cell that it claims.
      const Word there =
          site.toward(jar.winner, select(claimed, source_of(winner), intent.aim() - 1U));
      fails = claimed || (claims && there != intent.aim());
      taken_over = claimed && there == 0U;
    }

    const Word action = select(fails, kIdle, intent.action());
    const Word spent = select(taken_over, 0U, jar.rules.cost(species, action, mass));
    const auto spill = Spill<Word>::of(spent, intent.landings());
    site.store(jar.spilt, spill.large);
    site.store(jar.landings, spill.landings);

    const Word bite = select(action == kBite, jar.rules.bite[species], 0U);
    if (any(bite != 0U)) {
      Wide<Word> fertilizer = site.here(jar.fertilizer);
      subtract(fertilizer, bite);
      site.store(jar.fertilizer, fertilizer);
    }

    const Mask vacated = action == kMove || action == kHunt || action == kDie;
    Word left = mass - spent + bite;
    left = select(action == kCopy, left - (left >> 1), select(vacated, 0U, left));
    if (any(vacated || taken_over)) {
      const auto replace = [&](auto* plane, const Word& arriving) __attribute__((always_inline)) {
        site.store(plane, select(taken_over, arriving, select(vacated, 0U, site.here(plane))));
      };
      replace(jar.species, site.here(jar.arriving_species));
      replace(jar.heading, winner - 1U);
      for (uint32_t trait = 0; jar.has_traits && trait < kTraits; ++trait) {
        if (jar.traits[trait] == nullptr) continue;
        replace(jar.traits[trait], site.here(jar.arriving_traits[trait]));
      }
      left = select(taken_over, left + site.here(jar.arriving_mass), left);
    }
    site.store(jar.mass, left);

    if (jar.traits[kMemory] != nullptr && any(bite != 0U)) {
      site.store(jar.traits[kMemory], select(bite != 0U, 0U, site.here(jar.traits[kMemory])));
    }
  }
};

}  // namespace biotope::ecosystem
