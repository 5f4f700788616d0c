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
    const Index others = plane.count_within(plane.sites.position(place), radius) - 1;
    input[plane.sites.item[place]] = static_cast<float>(others) / static_cast<float>(others + 4);
  }
};

/// An input for each sector of the compass, anticlockwise from the x axis. Each one in sight adds
/// more the nearer it is, and the sum x becomes x / (x + 1). As by lateral inhibition, what a
/// sector reports is how far that is from the mean of all: an even crowd is then no bias, which a
/// brain would have to cancel. It runs over the viewers' places.
struct Retina {
  static constexpr Index kGrain = 256;
  static constexpr float kGain = 4;

  PlaneView viewers;
  PlaneView seen;
  float sight;
  uint32_t sectors;
  Planes<float> inputs;

  BIOTOPE_HD void operator()(Index place) const {
    const Index slot = viewers.sites.item[place];
    const Vec2 centre = viewers.sites.position(place);
    for (uint32_t sector = 0; sector < sectors; ++sector) inputs[sector][slot] = 0;
    seen.for_each_near(centre, sight, [&](Index other) {
      const Vec2 offset = seen.sites.position(other) - centre;
      const float squared = length_squared(offset);
      if (squared >= sight * sight || squared == 0) return;
      inputs[sector_of(offset)][slot] += 1 - sqrtf(squared) / sight;
    });
    float mean = 0;
    for (uint32_t sector = 0; sector < sectors; ++sector) {
      inputs[sector][slot] /= inputs[sector][slot] + 1;
      mean += inputs[sector][slot] / static_cast<float>(sectors);
    }
    for (uint32_t sector = 0; sector < sectors; ++sector)
      inputs[sector][slot] = kGain * (inputs[sector][slot] - mean);
  }

  /// By the way round a diamond, which is within 5 degrees of the angle and needs no arctangent.
  [[nodiscard]] BIOTOPE_HD uint32_t sector_of(Vec2 offset) const {
    const float rise = offset.y / (fabsf(offset.x) + fabsf(offset.y));
    const float quarters = offset.x < 0 ? 2 - rise : 4 + rise;
    return static_cast<uint32_t>(floorf(quarters * static_cast<float>(sectors) / 4 + 0.5F)) %
           sectors;
  }
};

struct SenseKinship {
  const uint8_t* vacant;
  Bodies bodies;
  const Neighbour* neighbours;
  const Index* slot_at;
  float* input;

  BIOTOPE_HD void operator()(Index slot) const {
    const bool seen = vacant[slot] == 0 && neighbours[slot].found();
    input[slot] = seen ? bodies.kinship(slot, slot_at[neighbours[slot].place]) : 0;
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
