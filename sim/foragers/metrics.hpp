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
    kInSameSquare,  ///< Creatures in the square of side `sight` that each is in, itself included.
    kWithNeighbour,
    kNeighbourKinship,
    kStrangerKinship,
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
    if (layout.neighbour != 0 || layout.sectors > 0) of[kInSameSquare] = in_same_square(at);
    if (const Neighbour next = layout.kinship != 0 ? kin.nearest(at, place) : Neighbour{};
        next.found()) {
      const Index* slot_at = kin.plane.sites.item;
      const Index living = kin.plane.present();
      of[kWithNeighbour] = 1;
      of[kNeighbourKinship] = bodies.kinship(slot, slot_at[next.place]);
      of[kStrangerKinship] = bodies.kinship(slot, slot_at[(place + living / 2) % living]);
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

  /// Along a side of the map.
  BIOTOPE_HD static float squares(float width, float sight) {
    return max(rintf(width / sight), 1.0F);
  }

  [[nodiscard]] BIOTOPE_HD Index in_same_square(Vec2 at) const {
    const float side = land.width / squares(land.width, kin.reach);
    const auto square_of = [side](Vec2 point) {
      return Vec2(floorf(point.x / side), floorf(point.y / side));
    };
    const Vec2 own = square_of(at);
    Index count = 0;
    kin.plane.for_each_near((own + 0.5F) * side, side / 2, [&](Index other) {
      count += square_of(kin.plane.sites.position(other)) == own ? 1 : 0;
    });
    return count;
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
  if (state.settings.regrowth > 0) {
    const PlaneView& food = state.food.hash.view();
    metrics.push_back({"food_items", int64_t{backend.read(food.starts + food.buckets)}});
  }
  return metrics;
}

}  // namespace biotope::foragers
