// Each organism that is ready picks the nearest ready one that it touches. Two that pick each other
// have a child, so nobody has two partners in a step, and the closest pair of a crowd always mates.
#pragma once

#include "sim/agents/plane_hash.hpp"
#include "sim/organisms/bodies.hpp"
#include "sim/organisms/state.hpp"
#include "sim/organisms/streams.hpp"

namespace biotope::organisms {

/// Only those that are ready are put in the hash.
struct LocateReady {
  Bodies bodies;
  const uint8_t* vacant;
  float energy;

  BIOTOPE_HD Vec2 operator()(size_t slot) const {
    const Vec2 at = bodies.position.at(slot);
    const uint32_t rested = bodies.breedability[slot] >= 1 ? 1 : 0;
    const uint32_t fed = bodies.energy[slot] >= energy ? 1 : 0;
    const bool ready = (rested & fed & ~uint32_t{vacant[slot]}) != 0;
    return {ready ? at.x : HUGE_VALF, ready ? at.y : HUGE_VALF};
  }
};

struct PickPartner {
  static constexpr Index kGrain = 512;

  PlaneView ready;
  const uint64_t* id;
  const float* radius;
  float largest_radius;
  const float* diet;
  float diet_tolerance;
  Index* partners;

  BIOTOPE_HD void operator()(Index place) const {
    const Index slot = ready.sites.item[place];
    const Vec2 centre = ready.sites.position(place);
    const float own = radius[slot];
    Index partner = kNoIndex;
    float nearest = HUGE_VALF;
    ready.for_each_near(centre, own + largest_radius, [&](Index other_place) {
      const Index other = ready.sites.item[other_place];
      const float squared = length_squared(ready.sites.position(other_place) - centre);
      const float touching = own + radius[other];
      if (other == slot || !(squared <= min(touching * touching, nearest))) return;
      if (diet_tolerance < 1 && fabsf(diet[slot] - diet[other]) > diet_tolerance) return;
      if (partner != kNoIndex && squared == nearest && id[partner] < id[other]) return;
      partner = other;
      nearest = squared;
    });
    partners[slot] = partner;
  }
};

/// The richer of a pair claims the birth, and so becomes the first parent, which gives the brain.
struct ClaimBirth {
  PopulationView population;
  const Index* partners;
  const Quanta* quanta;

  BIOTOPE_HD void operator()(Index slot) const {
    const Index partner = partners[slot];
    if (partner == kNoIndex || partners[partner] != slot) return;
    const bool richer = quanta[slot] != quanta[partner]
                            ? quanta[slot] > quanta[partner]
                            : population.id[slot] < population.id[partner];
    if (richer) population.claims[slot] = claim_by(energy_of(quanta[slot]));
  }
};

struct ClaimIfReady {
  LocateReady locate;
  ClaimBirth claim;

  BIOTOPE_HD void operator()(Index slot) const {
    if (locate(slot).x != kNowhere) claim(slot);
  }
};

/// A child, or a newcomer.
struct Spawn {
  static constexpr Index kGrain = 64;

  PopulationView population;
  Bodies bodies;
  BrainView brains;
  Settings settings;
  EnergyLedger ledger;
  SpawnArea landing;
  const Index* partners;
  uint64_t seed;
  const uint64_t* step;

  BIOTOPE_HD Inheritance operator()(Index nth) const {
    const Index parent = population.claimant(nth);
    const bool child = parent != kNoIndex;
    const Index mate = child ? partners[parent] : kNoIndex;
    const Index slot = population.spawn(nth, *step, parent, mate);
    if (child) bodies.breedability[parent] = bodies.breedability[mate] = 0;

    Random random(seed, *step, population.id[slot], kBirthStream);
    const Vec2 at = child ? (bodies.position.at(parent) + bodies.position.at(mate)) / 2.0F
                          : landing.point({settings.size}, random);
    bodies.start_life(slot, at, settings, random);
    ledger.book(kFromBirths, bodies.quanta[slot]);
    brains.forget(slot);

    const Breeding& breeding = settings.breeding;
    if (!child || !breeding.heredity) {
      bodies.draw_genes(slot, child ? 1 : breeding.first_diet, random);
      randomise(brains.shape, brains.genomes[slot], breeding.first_weights, random);
      return {slot, kNoIndex, kNoIndex, {}, random};
    }
    BIOTOPE_UNROLL
    for (float* gene : bodies.genes) {
      const float given = gene[random.below(2) == 0 ? parent : mate];
      gene[slot] = clamped(breeding.genes(given, random), 0.0F, 1.0F);
    }
    return {slot, parent, kNoIndex, breeding.synapses, random};
  }
};

/// Lets in the children and the newcomers of the birth plan.
template <class Backend>
void spawn_arrivals(Backend& backend, const State& state, SpawnArea landing = {}) {
  state.population.spawn_arrivals(
      backend,
      Spawn{state.view(), state.bodies, state.brains.view(), state.settings, state.books.ledger,
            landing, state.partners.data(), state.seed, state.step.data()});
}

}  // namespace biotope::organisms
