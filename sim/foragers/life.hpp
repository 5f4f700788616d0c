// Hunger, health, death and birth.
#pragma once

#include "sim/agents/heredity.hpp"
#include "sim/foragers/state.hpp"
#include "sim/foragers/streams.hpp"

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
    const float risen = min(bodies.hunger[slot] + traits.hunger_rate * dt, kFull);
    const float hunger = served > 0 ? 0 : risen;
    const float health = bodies.health[slot] - hunger * (traits.starvation * dt / kFull);
    const float reward = bodies.reward[slot] + (health - hunger) * (dt / kFull);
    const uint32_t digesting = max(bodies.digesting[slot], 1U) - 1;
    const uint32_t earned = vacant[slot] != 0 ? 0 : meals;
    servings[slot] = 0;
    bodies.meals[slot] = meals;
    bodies.hunger[slot] = hunger;
    bodies.health[slot] = max(health, 0.0F);
    bodies.reward[slot] = reward;
    bodies.digesting[slot] = digesting;
    // A hash of the reward is a new ticket at every step, and unlike a random draw it vectorises.
    const uint32_t ticket =
        lattice_bits(static_cast<int>(slot), static_cast<int>(bits_of(reward)), 0) >> 1;
    const uint32_t claim = traits.by_lottery ? ticket : claim_by(reward);
    claims[slot] = earned >= traits.meals_per_child ? claim : kNoClaim;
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
  const Neighbour* neighbours;
  const Index* slot_at;

  BIOTOPE_HD void operator()(Index slot) const {
    if (population.claims[slot] == kNoClaim) return;
    const Neighbour mate = neighbours[slot];
    if (!mate.found() || !population.alive(slot_at[mate.place])) {
      population.claims[slot] = kNoClaim;
    }
  }
};

struct Spawn {
  static constexpr Index kGrain = 64;

  PopulationView population;
  Bodies bodies;
  BrainView brains;
  TiledWeights traces;
  Traits traits;
  Breeding breeding;
  Land land;
  SpawnArea landing;
  const Neighbour* neighbours;
  const Index* slot_at;
  uint64_t seed;
  const uint64_t* step;

  BIOTOPE_HD Inheritance operator()(Index nth) const {
    const Index claimant = population.claimant(nth);
    const bool child = claimant != kNoIndex;
    const Index parent = child ? claimant : population.model();
    const bool crossed = child && breeding.reproduction == Reproduction::kSexual;
    const Index mate = crossed ? slot_at[neighbours[parent].place] : kNoIndex;
    const Index slot = population.spawn(nth, *step, parent, mate);
    if (child) bodies.meals[parent] = 0;

    Random chance(seed, *step, population.id[slot], kCreaturePlaceStream);
    bodies.stand(slot, land, traits.body_size, birthplace(claimant, chance));
    bodies.start_life(slot, breeding.hunger, chance);
    bodies.inherit_barcode(slot, parent, breeding.barcode_flips, chance);
    return start_brain(slot, parent, mate, {child ? traits.mutation : traits.newcomer_mutation});
  }

  BIOTOPE_HD Vec2 birthplace(Index parent, Random& random) const {
    if (parent != kNoIndex && breeding.placement == Placement::kBeside) {
      const float x = random.uniform(-1, 1);
      return bodies.position.at(parent) + breeding.radius * Vec2(x, random.uniform(-1, 1));
    }
    return landing.point(land.bounds(), random);
  }

  [[nodiscard]] BIOTOPE_HD Inheritance start_brain(Index slot, Index parent, Index mate,
                                                   Mutation mutation) const {
    Random random(seed, *step, population.id[slot], kBrainStream);
    brains.forget(slot);
    for (uint32_t weight = 0; weight < traces.weights; ++weight) traces[slot][weight] = 0;
    const bool learner = traces.data != nullptr;
    if (parent != kNoIndex && traits.heredity && !learner) {
      return {slot, parent, mate, mutation, random};
    }
    randomise(brains.shape, brains.genomes[slot], random);
    return {slot, kNoIndex, kNoIndex, mutation, random};
  }
};

/// Lets in the children and the newcomers of the birth plan.
template <class Backend>
void spawn_arrivals(Backend& backend, const State& state, const Species& species,
                    SpawnArea landing = {}) {
  species.population.spawn_arrivals(
      backend, Spawn{species.view(), species.bodies, species.brains.view(),
                     species.traces ? species.traces->view() : TiledWeights{}, species.traits,
                     state.settings.breeding, state.land, landing, species.neighbours.data(),
                     species.hash.view().sites.item, state.seed, state.step.data()});
}

}  // namespace biotope::foragers
