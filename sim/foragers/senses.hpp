// What goes into a brain.
#pragma once

#include "sim/foragers/state.hpp"

namespace biotope::foragers {

/// Three inputs: the unit direction to what was sighted, and its distance over `scale`. With
/// nothing in sight they are 0, 0 and 1.
struct SenseSighting {
  const Neighbour* nearest;
  Pairs inputs;
  float scale;

  BIOTOPE_HD void operator()(size_t slot) const {
    const Neighbour& sighting = nearest[slot];
    const float distance = sqrtf(sighting.distance_squared);
    const float inverse = 1 / max(distance, 1e-15F);
    inputs.put(slot, {sighting.dx * inverse, sighting.dy * inverse});
    inputs[2][slot] = sighting.found() ? distance / scale : 1;
  }
};

struct SenseSelfAndFood {
  Bodies bodies;
  Planes<float> senses;
  SenseSighting food;

  BIOTOPE_HD void operator()(size_t slot) const {
    senses[BrainLayout::kHealth][slot] = bodies.health[slot] * (1 / kFull);
    senses[BrainLayout::kHunger][slot] = bodies.hunger[slot] * (1 / kFull);
    food(slot);
  }
};

struct SenseSlope {
  Land land;
  Pairs position;
  Pairs inputs;

  BIOTOPE_HD void operator()(size_t slot) const {
    inputs.put(slot, land.slope(position[0][slot], position[1][slot]));
  }
};

/// n / (n + 4) for n others within the radius. It runs over the hash's places.
struct SenseCrowding {
  static constexpr Index kGrain = 512;

  PlaneView plane;
  float radius;
  float* input;

  BIOTOPE_HD void operator()(Index place) const {
    const Vec2 centre = plane.sites.position(place);
    int others = -1;
    plane.for_each_near(centre, radius, [&](Index other) {
      const Vec2 offset = plane.sites.position(other) - centre;
      others += dot(offset, offset) <= radius * radius ? 1 : 0;
    });
    input[plane.sites.item[place]] = static_cast<float>(others) / static_cast<float>(others + 4);
  }
};

/// The nearest neighbour's signal from the step before.
struct Hear {
  const uint8_t* vacant;
  const Neighbour* neighbours;
  const Index* slot_at;
  const float* signal;
  bool mute;
  float* input;

  BIOTOPE_HD void operator()(Index slot) const {
    const bool heard = !mute && vacant[slot] == 0 && neighbours[slot].found();
    input[slot] = heard ? signal[slot_at[neighbours[slot].place]] : 0;
  }
};

}  // namespace biotope::foragers
