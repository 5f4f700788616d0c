// Who eats what. A meal becomes a serving, which `Live` counts later in the step.
#pragma once

#include "sim/foragers/state.hpp"
#include "sim/foragers/streams.hpp"

namespace biotope::foragers {

struct Reach {
  const uint8_t* vacant;
  const Neighbour* meals;
  const uint32_t* digesting;
  float radius;
  uint8_t* reaching;

  BIOTOPE_HD void operator()(size_t slot) const {
    const bool near = meals[slot].distance_squared <= radius * radius;
    const uint32_t busy = vacant[slot] | digesting[slot];
    reaching[slot] = near && busy == 0 ? 1 : 0;
  }
};

/// In the commons, a finder whose brain says so hands the meal to its nearest neighbour.
struct ShareMeal {
  Bodies bodies;
  uint32_t digestion;
  uint32_t* servings;
  const float* giving;  ///< Null outside the commons.
  const Neighbour* neighbours;
  const Index* slot_at;
  float gift_reach;

  BIOTOPE_HD void operator()(Index finder) const {
    ++bodies.found[finder];
    // One more, since `Live` counts it down later in this step.
    bodies.digesting[finder] = digestion + 1;
    if (giving == nullptr) {
      servings[finder] = 1;
      return;
    }
    const Neighbour neighbour = neighbours[finder];
    const bool gives = giving[finder] > 0 && neighbour.distance_squared <= gift_reach * gift_reach;
    bodies.given[finder] += gives ? 1 : 0;
    atomic_add(servings + (gives ? slot_at[neighbour.place] : finder), 1);
  }
};

struct Regrow {
  FoodView food;
  Land land;
  uint64_t seed;
  const uint64_t* step;

  static Regrow of(const State& state) {
    return {state.food.view, state.land, state.seed, state.step.data()};
  }

  /// Takes an item away, and returns where it is now.
  BIOTOPE_HD Vec2 operator()(Index item) const {
    if (item >= food.lasting) {
      food.id[item] = kNoId<uint32_t>;
      return Vec2(HUGE_VALF);
    }
    Random random(seed, *step + 1, item, kFoodPlaceStream);
    const Vec2 at = land.place_for_food(*step, random);
    food.position.put(item, at);
    return at;
  }
};

struct EatFood {
  ShareMeal serve;
  PlaneView plane;
  Regrow regrow;

  BIOTOPE_HD void fetch(Index slot, Index place) const {
    prefetch(serve.bodies.found + slot);
    prefetch(serve.bodies.digesting + slot);
    prefetch(serve.servings + slot);
    prefetch(plane.sites.x + place);
    prefetch(plane.sites.y + place);
    prefetch(plane.sites.item + place);
    prefetch(plane.moved + place);
  }

  BIOTOPE_HD void operator()(Index slot, Index place) const {
    serve(slot);
    plane.move(place, regrow(plane.sites.item[place]));
  }
};

struct EatCreature {
  ShareMeal serve;
  PopulationView prey;
  const Index* slot_at;

  BIOTOPE_HD void operator()(Index slot, Index place) const {
    serve(slot);
    prey.kill(slot_at[place], Death::kEaten);
  }
};

}  // namespace biotope::foragers
