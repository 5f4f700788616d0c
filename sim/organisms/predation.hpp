// Seeing and biting one another. An organism heeds only the one whose centre is nearest to its own.
#pragma once

#include "sim/agents/contest.hpp"
#include "sim/organisms/bodies.hpp"

namespace biotope::organisms {

/// None of it outlasts a step.
struct Encounters {
  static constexpr size_t kBytes = 70;

  Encounters(Device& device, const Settings& settings)
      : hash(device, settings.capacity, settings.size,
             static_cast<float>(settings.capacity) / PlaneHash::kItemsPerCell),
        nearest(device, settings.capacity),
        contest(device, settings.capacity, settings.capacity),
        eaten(device, settings.capacity) {}

  PlaneHash hash;
  Buffer<Neighbour> nearest;
  Contest contest;
  Buffer<uint8_t> eaten;
};

struct LocateBody {
  const uint8_t* vacant;
  Pairs position;

  BIOTOPE_HD Vec2 operator()(Index slot) const {
    return vacant[slot] != 0 ? Vec2(HUGE_VALF) : position.at(slot);
  }
};

/// How near the neighbour is to each sensor, how much larger it is, and its diet. All are 0 with
/// nobody in sight, so that they do not disturb a brain that evolved without them.
struct SenseNeighbour {
  Bodies bodies;
  Anatomy anatomy;
  const uint8_t* vacant;
  const Neighbour* nearest;
  const Index* slot_at;
  Planes<float> senses;

  BIOTOPE_HD void operator()(Index slot) const {
    if (vacant[slot] != 0) return;
    const float sight = anatomy.sight.at(bodies.genes[kSight][slot]);
    const Neighbour neighbour = nearest[slot];
    if (neighbour.distance_squared > sight * sight) {
      for (uint32_t sense = kPreyLeft; sense < kAllSenses; ++sense) senses[sense][slot] = 0;
      return;
    }
    const Index other = slot_at[neighbour.place];
    const auto nearness = [&](float side) {
      const Vec2 sensor =
          rotated(bodies.facing.at(slot), {anatomy.sensor.x, side * anatomy.sensor.y});
      return 1 - sqrtf(length_squared(Vec2(neighbour.dx, neighbour.dy) / sight - sensor)) / 2;
    };
    senses[kPreyLeft][slot] = nearness(1);
    senses[kPreyRight][slot] = nearness(-1);
    senses[kPreySize][slot] = 2 * (bodies.radius[other] - bodies.radius[slot]) /
                              (bodies.radius[other] + bodies.radius[slot]);
    senses[kPreyDiet][slot] = bodies.genes[kDiet][other];
  }
};

struct Bite {
  Bodies bodies;
  Predation predation;
  float mouth_threshold;
  const uint8_t* vacant;
  const Neighbour* nearest;
  const Index* slot_at;
  const float* bite_output;
  uint8_t* biting;

  BIOTOPE_HD void operator()(Index slot) const {
    if (vacant[slot] != 0 || bodies.digesting[slot] != 0) return;
    if (bite_output[slot] <= mouth_threshold || !nearest[slot].found()) return;
    const float theirs = bodies.radius[slot_at[nearest[slot].place]];
    const float touching = bodies.radius[slot] + theirs;
    const float gape = predation.gape * bodies.radius[slot] * bodies.genes[kDiet][slot];
    if (nearest[slot].distance_squared <= touching * touching && theirs < gape) biting[slot] = 1;
  }
};

/// The victim dies later in the step, with all who have reached their lifespan.
struct Kill {
  Bodies bodies;
  Predation predation;
  uint32_t stomach;
  uint32_t lifespan;
  EnergyLedger ledger;
  const Index* slot_at;
  uint8_t* eaten;

  BIOTOPE_HD void operator()(Index slot, Index place) const {
    const Index victim = slot_at[place];
    eaten[victim] = 1;
    bodies.age[victim] = lifespan;
    const Quanta gain =
        quantised(predation.yield * bodies.genes[kDiet][slot] * bodies.energy[victim]);
    bodies.quanta[slot] += gain;
    ledger.book(kFromMeat, gain);
    ++bodies.kills[slot];
    bodies.stomach[slot] = stomach;
    bodies.digesting[slot] = predation.handling + 1;
  }
};

}  // namespace biotope::organisms
