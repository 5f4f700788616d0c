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
  SocialSettings social;
  const uint64_t* id;
  uint64_t seed;
  const uint64_t* step;

  BIOTOPE_HD void operator()(Index finder) const {
    ++bodies.found[finder];
    // One more, since `Live` counts it down later in this step.
    bodies.digesting[finder] = digestion + 1;
    if (giving == nullptr) {
      servings[finder] = 1;
      return;
    }
    const Neighbour neighbour = neighbours[finder];
    const float reach = social.gift_reach;
    if (giving[finder] <= 0 || neighbour.distance_squared > reach * reach) {
      return atomic_add(servings + finder, 1);
    }
    ++bodies.given[finder];
    // Meals are whole, so a fraction is the chance of one more.
    Random random(seed, *step, id[finder], kGiftStream);
    const auto rounded = [&](float meals) {
      return static_cast<uint32_t>(meals) + (random.uniform() < meals - floorf(meals) ? 1 : 0);
    };
    atomic_add(servings + finder, rounded(1 - social.gift_cost));
    atomic_add(servings + slot_at[neighbour.place], rounded(social.gift_benefit));
  }
};

struct Regrow {
  FoodView food;
  Land land;
  uint32_t delay;
  uint64_t seed;
  const uint64_t* step;

  static Regrow of(const State& state) {
    return {state.food.view, state.land, state.settings.regrowth, state.seed, state.step.data()};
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
    if (food.due == nullptr) return at;
    food.id[item] = kNoId<uint32_t>;
    food.due[item] = *step + 1 + random.below(2 * delay - 1);
    return Vec2(HUGE_VALF);
  }
};

/// Brings back the eaten food that is due. It runs over all the places of its hash.
struct Sprout {
  FoodView food;
  PlaneView plane;
  const uint64_t* step;

  BIOTOPE_HD void operator()(Index place) const {
    if (plane.sites.x[place] != kNowhere) return;
    const Index item = plane.sites.item[place];
    if (item >= food.lasting || food.due[item] > *step) return;
    food.id[item] = item;
    plane.move(place, food.position.at(item));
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

/// The more prey there are around its victim, the more often an attack fails: the confusion effect,
/// as modelled by Olson, Hintze, Dyer, Knoester and Adami (2013).
struct EatCreature {
  ShareMeal serve;
  PopulationView prey;
  PlaneView plane;
  Confusion confusion;

  BIOTOPE_HD void operator()(Index slot, Index place) const {
    if (confusion.strength > 0 && is_confused(slot, place)) {
      serve.bodies.digesting[slot] = confusion.recovery + 1;
      return;
    }
    serve(slot);
    prey.kill(plane.sites.item[place], Death::kEaten);
  }

  [[nodiscard]] BIOTOPE_HD bool is_confused(Index slot, Index place) const {
    const Index others = plane.count_within(plane.sites.position(place), confusion.radius) - 1;
    Random random(serve.seed, *serve.step, serve.id[slot], kAttackStream);
    return random.uniform() * (1 + confusion.strength * static_cast<float>(others)) >= 1;
  }
};

}  // namespace biotope::foragers
