// The sums over a species that its metrics are made from.
#pragma once

#include "sim/agents/heredity.hpp"
#include "sim/engine/reduction.hpp"
#include "sim/engine/world.hpp"
#include "sim/foragers/state.hpp"

namespace biotope::foragers {

struct SumSpecies {
  enum Sum : uint8_t {
    kLiving,
    kAlignment,
    kSpeed,
    kHealth,
    kHunger,
    kReward,
    kGeneration,
    kAge,
    kFound,
    kNeighbourDistance,
    kThreatened,
    kFlight,
    kFertility,
    kGiven,
    kPairs,       ///< Ordered pairs of one creature's finds.
    kFirstGiven,  ///< Of those pairs.
    kBothGiven,
    kSignal,
    kSignalSquared,
    kSignalHunger,
    kHungerSquared,
    kSums,
  };
  using Totals = Sums<double, kSums>;

  PopulationView population;
  Bodies bodies;
  BrainLayout layout;
  Land land;
  SearchTarget meals;
  SearchTarget kin;
  SearchTarget predators;
  uint64_t step;

  /// Runs over the places of the species' own hash.
  BIOTOPE_HD Totals operator()(Index place) const {
    Totals sums;
    if (place >= kin.plane.present()) return sums;
    const Index slot = kin.plane.sites.item[place];
    const Vec2 at = bodies.position.at(slot);
    const Vec2 velocity = bodies.velocity.at(slot);
    const auto toward = [&](const Neighbour& sighting) {
      return dot(direction(velocity), direction({sighting.dx, sighting.dy}));
    };
    double* of = sums.of;
    of[kLiving] = 1;
    of[kAlignment] = toward(meals.nearest(at));
    of[kSpeed] = sqrtf(dot(velocity, velocity));
    of[kHealth] = bodies.health[slot];
    of[kHunger] = bodies.hunger[slot];
    of[kReward] = bodies.reward[slot];
    of[kGeneration] = population.generation[slot];
    of[kAge] = static_cast<double>(step - population.birth_step[slot]);
    of[kFound] = bodies.found[slot];
    of[kFertility] = land.fertility(at, land.drift(step));
    if (layout.neighbour != 0) {
      of[kNeighbourDistance] = min(sqrtf(kin.nearest(at, place).distance_squared), kin.reach);
    }
    if (layout.predator != 0) {
      const Neighbour predator = predators.nearest(at);
      of[kThreatened] = predator.found() ? 1 : 0;
      of[kFlight] = -toward(predator);
    }
    if (layout.signal != 0) {
      of[kGiven] = bodies.given[slot];
      of[kPairs] = of[kFound] * (of[kFound] - 1);
      of[kFirstGiven] = of[kGiven] * (of[kFound] - 1);
      of[kBothGiven] = of[kGiven] * (of[kGiven] - 1);
      of[kSignal] = bodies.signal[slot];
      of[kSignalSquared] = of[kSignal] * of[kSignal];
      of[kSignalHunger] = of[kSignal] * of[kHunger];
      of[kHungerSquared] = of[kHunger] * of[kHunger];
    }
    return sums;
  }
};

void add_metrics(Metrics& metrics, const Settings& settings, const Species& species,
                 const SumSpecies::Totals& sums, double diversity);

template <class Backend>
Metrics measure(Backend& backend, State& state, Totals& totals, uint64_t step) {
  Metrics metrics;
  for (Species& species : state.species) species.locate(backend);
  for (const Species& species : state.species) {
    const float sight = state.settings.social.sight;
    const SumSpecies rule{species.view(),
                          species.bodies,
                          species.traits.layout,
                          state.land,
                          state.diet_of(species),
                          species.as_target(sight),
                          state.species.back().as_target(sight),
                          step};
    add_metrics(metrics, state.settings, species, totals(backend, species.slots(), rule),
                genetic_diversity(backend, totals, species.brains.view(), species.view().vacant));
  }
  return metrics;
}

}  // namespace biotope::foragers
