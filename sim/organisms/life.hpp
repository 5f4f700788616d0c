// Moving, growing, ageing and dying.
#pragma once

#include "sim/organisms/bodies.hpp"

namespace biotope::organisms {

template <class Rule>
struct IfAlive {
  const uint8_t* vacant;
  Rule rule;

  BIOTOPE_HD void operator()(Index slot) const {
    if (vacant[slot] == 0) rule(slot);
  }
};

/// Returns what is left. Nobody pays more than they have, so energy is never negative.
BIOTOPE_HD Quanta pay(Quanta held, Quanta& paid, float cost) {
  const Quanta taken = min(quantised(cost), held);
  paid += taken;
  return held - taken;
}

struct Swim {
  Bodies bodies;
  Anatomy anatomy;
  Vec2 pond;
  float wall_cost;
  const float* turn_output;

  BIOTOPE_HD void operator()(size_t slot) const {
    Vec2 facing =
        rotated(bodies.facing.at(slot), rotation((2 * turn_output[slot] - 1) * anatomy.turn));
    facing *= 1.5F - 0.5F * length_squared(facing);  // Keeps rounding from adding up.
    const Vec2 free =
        bodies.position.at(slot) + facing * anatomy.speed.at(bodies.genes[kSpeed][slot]);
    const Vec2 held(clamped(free.x, 0.0F, pond.x), clamped(free.y, 0.0F, pond.y));
    const bool bumped = fabsf(held.x - free.x) + fabsf(held.y - free.y) > 0;
    bodies.position.put(slot, held);
    bodies.facing.put(slot, facing * (bumped ? -1.0F : 1.0F));
    bodies.quanta[slot] = pay(bodies.quanta[slot], bodies.walls_paid[slot], bumped ? wall_cost : 0);
  }
};

struct Live {
  Bodies bodies;
  Anatomy anatomy;
  Metabolism metabolism;
  float regeneration;
  const uint8_t* vacant;
  uint32_t* claims;
  uint8_t* dying;

  BIOTOPE_HD void operator()(size_t slot) const {
    const uint32_t age = min(bodies.age[slot] + 1, metabolism.lifespan);
    const auto steps = static_cast<float>(static_cast<int32_t>(age));
    const float grown = min(steps / static_cast<float>(anatomy.growth_steps), 1.0F);
    const bool young = age <= anatomy.growth_steps;
    const float size_gene = bodies.genes[kSize][slot];
    const float regenerated = min(bodies.breedability[slot] + regeneration, 1.0F);
    bodies.age[slot] = age;
    bodies.radius[slot] = Span{anatomy.birth_size, anatomy.size.at(size_gene)}.at(grown);
    bodies.breedability[slot] = young ? grown : regenerated;

    const uint32_t digesting = bodies.digesting[slot];
    bodies.stomach[slot] *= digesting == 1 ? 0 : 1;
    bodies.digesting[slot] = max(digesting, 1U) - 1;

    const float upkeep = metabolism.base + metabolism.for_size * size_gene +
                         metabolism.for_speed * bodies.genes[kSpeed][slot] +
                         metabolism.for_age * steps;
    bodies.set_energy(slot, pay(bodies.quanta[slot], bodies.upkeep_paid[slot], young ? 0 : upkeep));

    const uint32_t starved = bodies.energy[slot] <= 0 ? 1 : 0;
    const uint32_t aged = age >= metabolism.lifespan ? 1 : 0;
    dying[slot] = static_cast<uint8_t>((starved | aged) & ~uint32_t{vacant[slot]});
    claims[slot] = kNoClaim;
  }
};

/// Removes an organism, and books its energy in the ledger.
struct CloseAccounts {
  PopulationView population;
  Bodies bodies;
  EnergyLedger ledger;

  BIOTOPE_HD void kill(Index slot, Death cause) const {
    population.kill(slot, cause);
    ledger.book(kToUpkeep, bodies.upkeep_paid[slot]);
    ledger.book(kToWalls, bodies.walls_paid[slot]);
    ledger.book(kToDeaths, bodies.quanta[slot]);
  }
};

struct Die : CloseAccounts {
  uint8_t* dying;
  uint8_t* eaten;  ///< Null without predation.

  BIOTOPE_HD void operator()(Index slot) const {
    if (eaten != nullptr && eaten[slot] != 0) {
      kill(slot, Death::kEaten);
      eaten[slot] = 0;
    } else {
      kill(slot, bodies.energy[slot] > 0 ? Death::kAged : Death::kStarved);
    }
    dying[slot] = 0;
  }
};

}  // namespace biotope::organisms
