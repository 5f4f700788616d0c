// Hunger, health, death and birth.
#pragma once

#include "sim/core/heredity.hpp"
#include "sim/foragers/species.hpp"

namespace biotope::foragers {

struct Live {
  Bodies bodies;
  Traits traits;
  float dt;
  const uint8_t* vacant;
  uint32_t* servings;
  uint32_t* claims;

  BIOTOPE_HD void operator()(size_t slot) const {
    const uint32_t served = servings[slot];
    const uint32_t meals = bodies.meals[slot] + served;
    const float risen = lesser(bodies.hunger[slot] + traits.hunger_rate * dt, kFull);
    const float hunger = served > 0 ? 0 : risen;
    const float health = bodies.health[slot] - hunger * (traits.starvation * dt / kFull);
    const float reward = bodies.reward[slot] + (health - hunger) * (dt / kFull);
    servings[slot] = 0;
    bodies.meals[slot] = meals;
    bodies.hunger[slot] = hunger;
    bodies.health[slot] = greater(health, 0.0F);
    bodies.reward[slot] = reward;
    bodies.digesting[slot] = greater(bodies.digesting[slot], 1U) - 1;
    const uint32_t earned = vacant[slot] != 0 ? 0 : meals;
    claims[slot] = earned >= traits.meals_per_child ? claim_by(reward) : kNoClaim;
  }
};

struct Starve {
  PopulationView population;
  const float* health;

  BIOTOPE_HD void operator()(Index slot) const {
    if (health[slot] <= 0 && population.alive(slot)) population.kill(slot, Death::kStarved);
  }
};

/// A sexual parent needs a neighbour that is in sight and still alive.
struct RequireMate {
  PopulationView population;
  const Sighting* neighbours;
  const Index* slot_at;

  BIOTOPE_HD void operator()(Index slot) const {
    if (population.claims[slot] == kNoClaim) return;
    const Sighting mate = neighbours[slot];
    if (!mate.found() || !population.alive(slot_at[mate.place])) {
      population.claims[slot] = kNoClaim;
    }
  }
};

struct Arrive {
  static constexpr Index kGrain = 64;

  PopulationView population;
  Bodies bodies;
  BrainView brains;
  TiledWeights traces;
  Traits traits;
  Breeding breeding;
  Land land;
  Landing landing;
  const Sighting* neighbours;
  const Index* slot_at;
  uint64_t seed;
  const uint64_t* step;

  BIOTOPE_HD void operator()(Index nth) const {
    const Index claimant = population.claimant(nth);
    const bool child = claimant != kNoIndex;
    const Index parent = child ? claimant : population.model();
    const bool crossed = child && breeding.reproduction == Reproduction::kSexual;
    const Index mate = crossed ? slot_at[neighbours[parent].place] : kNoIndex;
    const Index slot = population.enrol(nth, *step, parent, mate);
    if (child) bodies.meals[parent] = 0;

    Random chance(seed, *step, population.id[slot], Purpose::kCreaturePlace);
    bodies.stand(slot, land, traits.body_size, birthplace(claimant, chance));
    bodies.start_life(slot, breeding.hunger, chance);
    give_brain(slot, parent, mate, {child ? traits.mutation : traits.newcomer_mutation});
  }

  BIOTOPE_HD Vec2 birthplace(Index parent, Random& random) const {
    if (parent != kNoIndex && breeding.placement == Placement::kBeside) {
      const float x = random.uniform(-1, 1);
      return bodies.position.at(parent) + breeding.radius * Vec2(x, random.uniform(-1, 1));
    }
    return landing.point(land.bounds(), random);
  }

  BIOTOPE_HD void give_brain(Index slot, Index parent, Index mate, Mutation mutation) const {
    Random random(seed, *step, population.id[slot], Purpose::kBrain);
    const TiledWeights& genomes = brains.genomes;
    const bool learner = traces.data != nullptr;
    if (parent == kNoIndex || !traits.heredity || learner) {
      randomise(brains.shape, genomes[slot], random);
    } else if (mate == kNoIndex) {
      inherit(brains.shape, genomes[slot], genomes[parent], mutation, random);
    } else {
      cross(brains.shape, genomes[slot], genomes[parent], genomes[mate], mutation, random);
    }
    brains.forget(slot);
    for (uint32_t weight = 0; weight < traces.weights; ++weight) traces[slot][weight] = 0;
  }
};

}  // namespace biotope::foragers
