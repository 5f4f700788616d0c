// Seeing food and eating it. An organism heeds only the item that is nearest to its centre.
#pragma once

#include "sim/agents/nearest.hpp"
#include "sim/organisms/food.hpp"

namespace biotope::organisms {

struct FlagLiving {
  const uint8_t* vacant;
  uint8_t* flags;

  BIOTOPE_HD void operator()(size_t slot) const { flags[slot] = vacant[slot] ^ 1U; }
};

struct GatherQuery {
  Pairs position;
  Sites queries;

  BIOTOPE_HD void operator()(size_t nth) const {
    const Vec2 at = position.at(queries.item[nth]);
    queries.x[nth] = at.x;
    queries.y[nth] = at.y;
  }
};

struct FindFood {
  SearchTarget food;
  Pairs position;
  Neighbour* nearest;

  BIOTOPE_HD void operator()(Index slot) const { nearest[slot] = food.nearest(position.at(slot)); }
};

struct SenseFood {
  Bodies bodies;
  Anatomy anatomy;
  float per_meal;
  const Neighbour* nearest;
  Planes<float> senses;

  BIOTOPE_HD void operator()(size_t slot) const {
    const float sight = anatomy.sight.at(bodies.genes[kSight][slot]);
    const bool seen = nearest[slot].distance_squared <= sight * sight;
    // In sight lengths. What is in sight is at most two from a sensor.
    const Vec2 food = Vec2(nearest[slot].dx, nearest[slot].dy) * (1 / sight);
    const Vec2 facing = bodies.facing.at(slot);
    const Vec2 left = food - rotated(facing, anatomy.sensor);
    const Vec2 right = food - rotated(facing, {anatomy.sensor.x, -anatomy.sensor.y});
    const float from_left = sqrtf(length_squared(left)) / 2;
    const float from_right = sqrtf(length_squared(right)) / 2;
    senses[kLeftSensor][slot] = seen ? from_left : 1;
    senses[kRightSensor][slot] = seen ? from_right : 1;
    senses[kFoodType][slot] = seen && anatomy.sees_type ? 1 : 0;
    senses[kFullness][slot] =
        static_cast<float>(static_cast<int32_t>(bodies.stomach[slot])) * per_meal;
  }
};

/// Apart from `SenseFood`, whose loop these look-ups would keep from vectorising. That leaves a 1
/// here where there is a type to be seen.
struct SenseType {
  const Neighbour* nearest;
  const Index* item_at;
  const uint32_t* type;
  float* sensed;

  BIOTOPE_HD void operator()(Index slot) const {
    const Index place = nearest[slot].found() ? nearest[slot].place : 0;
    sensed[slot] *= static_cast<float>(type[item_at[place]]) / 2;
  }
};

struct Reach {
  Bodies bodies;
  Digestion digestion;
  const uint8_t* vacant;
  const Neighbour* nearest;
  const float* mouth_output;
  uint8_t* reaching;

  BIOTOPE_HD void operator()(size_t slot) const {
    const float reach = bodies.radius[slot] + digestion.reach;
    const float mouth = mouth_output[slot];
    const uint32_t near = nearest[slot].distance_squared <= reach * reach ? 1 : 0;
    const uint32_t open = mouth > digestion.mouth_threshold ? 1 : 0;
    bodies.mouth[slot] = mouth;
    reaching[slot] = static_cast<uint8_t>(near & open & ~uint32_t{vacant[slot]});
  }
};

struct Eat {
  Bodies bodies;
  Digestion digestion;
  Food food;
  PlaneView plane;
  PondTotals books;

  BIOTOPE_HD void operator()(Index slot, Index place) const {
    const uint32_t type = food.type[plane.sites.item[place]];
    food.remove(plane, place);
    atomic_add(books.meals[type], 1);
    const bool full = bodies.digesting[slot] != 0;
    if (full) {
      lose(slot, kToOvereating, digestion.overeating_cost);
    } else if (++bodies.stomach[slot] >= digestion.stomach) {
      // One more, since `Live` counts it down later in this step.
      bodies.digesting[slot] = digestion.steps + 1;
    }
    if (type == kRotten) return lose(slot, kToRot, digestion.rotten_cost);
    if (full) return;
    const float diet = bodies.genes[kDiet][slot];
    const Quanta gain = quantised(type == kPlant ? digestion.plant_energy * (1 - diet)
                                                 : digestion.meat_energy * diet);
    bodies.quanta[slot] += gain;
    books.ledger.book(type == kPlant ? kFromPlants : kFromMeat, gain);
  }

  BIOTOPE_HD void lose(Index slot, Account account, float cost) const {
    const Quanta loss = min(quantised(cost), bodies.quanta[slot]);
    bodies.quanta[slot] -= loss;
    books.ledger.book(account, loss);
  }
};

}  // namespace biotope::organisms
