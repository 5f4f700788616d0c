// The organisms' columns, as rules see them.
#pragma once

#include "sim/agents/plane.hpp"
#include "sim/agents/population.hpp"
#include "sim/engine/columns.hpp"
#include "sim/organisms/ledger.hpp"
#include "sim/organisms/settings.hpp"

namespace biotope::organisms {

enum class Death : uint8_t { kStarved, kAged, kRemoved, kEaten };
inline constexpr const char* kDeathNames[] = {"starved", "aged", "removed", "eaten"};

/// Without predation, the last is not counted.
inline std::span<const char* const> causes_of_death(const Settings& settings) {
  return {kDeathNames, std::size(kDeathNames) - (settings.predation.present ? 0 : 1)};
}

/// Rules that only change a slot's own values run on vacant slots too, so that they vectorise.
struct Bodies {
  Pairs position;
  Pairs facing;
  float* genes[kGenes];
  float* radius;
  float* mouth;
  float* breedability;
  uint32_t* age;
  uint32_t* stomach;
  uint32_t* digesting;  ///< Steps until a full stomach empties.
  float* energy;        ///< `quanta` in units of energy, as of the end of the step.
  Quanta* quanta;
  Quanta* upkeep_paid;
  Quanta* walls_paid;
  uint32_t* kills;  ///< Null without predation.

  template <class Column>
  static Bodies of(const Settings& settings, const Column& column) {
    const auto one = [&](const char* name, auto zero) { return column(name, 1, zero)[0]; };
    return {{column("position", 2, 0.0F)},
            {column("facing", 2, 0.0F)},
            {one(kGeneNames[kDiet], 0.0F), one(kGeneNames[kSize], 0.0F),
             one(kGeneNames[kSpeed], 0.0F), one(kGeneNames[kSight], 0.0F)},
            one("radius", 0.0F),
            one("mouth", 0.0F),
            one("breedability", 0.0F),
            one("age", 0U),
            one("stomach", 0U),
            one("digesting", 0U),
            one("energy", 0.0F),
            one("energy_quanta", Quanta{}),
            one("upkeep_quanta", Quanta{}),
            one("wall_quanta", Quanta{}),
            settings.predation.present ? one("kills", 0U) : nullptr};
  }

  BIOTOPE_HD void set_energy(size_t slot, Quanta amount) const {
    quanta[slot] = amount;
    energy[slot] = energy_of(amount);
  }

  /// All but the genes.
  BIOTOPE_HD void start_life(Index slot, Vec2 at, const Settings& settings, Random& random) const {
    position.put(slot, at);
    facing.put(slot, rotation(random.uniform(-kPi, kPi)));
    radius[slot] = settings.anatomy.birth_size;
    mouth[slot] = breedability[slot] = 0;
    age[slot] = stomach[slot] = digesting[slot] = 0;
    set_energy(slot, quantised(settings.metabolism.birth_energy));
    upkeep_paid[slot] = walls_paid[slot] = 0;
    if (kills != nullptr) kills[slot] = 0;
  }

  BIOTOPE_HD void draw_genes(Index slot, float most_diet, Random& random) const {
    BIOTOPE_UNROLL
    for (float* gene : genes) gene[slot] = random.uniform();
    genes[kDiet][slot] *= most_diet;
  }
};

}  // namespace biotope::organisms
