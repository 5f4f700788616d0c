// Bodies are boxes along the map's axes. Two that overlap part along the axis of least overlap:
// each takes half of the push, and they swap their velocities along it. All contacts are worked
// out from the same positions, and only then applied.
#pragma once

#include "sim/foragers/species.hpp"

namespace biotope::foragers {

/// How far apart two centres can be on the map while their boxes overlap, with a margin.
inline float touching_distance(const Traits& one, const Traits& other) {
  return 0.71F * (one.body_size + other.body_size);
}

/// Flags those that are near enough to another to need a closer look.
struct FlagTouching {
  const uint8_t* vacant;
  const Sighting* kin;
  float kin_distance;
  const Sighting* rivals;
  float rival_distance;
  uint8_t* touching;

  BIOTOPE_HD void operator()(size_t slot) const {
    const float margin = lesser(kin[slot].distance_squared - kin_distance * kin_distance,
                                rivals[slot].distance_squared - rival_distance * rival_distance);
    const bool alive = vacant[slot] == 0;
    touching[slot] = alive && margin <= 0 ? 1 : 0;
  }
};

struct Solids {
  PlaneView plane;
  Pairs position;
  Pairs velocity;
  float size;
  uint32_t rank;  ///< Orders the species, for two bodies at the very same point.

  static Solids of(const Species& species) {
    return {species.hash.view(), species.bodies.position, species.bodies.velocity,
            species.traits.body_size, species.hunts() ? 1U : 0U};
  }
};

struct Collide {
  static constexpr Index kGrain = 256;

  const Index* listed;
  Solids own;
  Solids rivals;  ///< The same as `own` if there is one species.
  Shove* shoves;

  BIOTOPE_HD void operator()(Index nth) const {
    Shove shove;
    meet(listed[nth], own, shove);
    if (rivals.rank != own.rank) meet(listed[nth], rivals, shove);
    shoves[nth] = shove;
  }

  BIOTOPE_HD void meet(Index slot, const Solids& others, Shove& shove) const {
    const float reach = (own.size + others.size) / 2;
    const Vec2 centre = own.position.at(slot);
    others.plane.for_each_near(centre, reach, [&](Index place) {
      const Vec2 apart = centre - others.plane.sites.position(place);
      if (greater(fabsf(apart.x), fabsf(apart.y)) >= reach) return;
      const Index other = others.plane.sites.item[place];
      if (other == slot && others.rank == own.rank) return;
      const float above = own.position[2][slot] - others.position[2][other];
      const float widest = greater(greater(fabsf(apart.x), fabsf(apart.y)), fabsf(above));
      if (widest >= reach) return;
      const int axis = widest == fabsf(apart.x) ? 0 : widest == fabsf(apart.y) ? 1 : 2;
      const float along = axis == 0 ? apart.x : axis == 1 ? apart.y : above;
      const bool later = own.rank != others.rank ? own.rank > others.rank : slot > other;
      const Vec3 unit(axis == 0, axis == 1, axis == 2);
      shove.position +=
          unit * ((reach - widest) * ((along != 0 ? along > 0 : later) ? 0.5F : -0.5F));
      shove.velocity += unit * (others.velocity[axis][other] - own.velocity[axis][slot]);
    });
  }
};

struct ApplyShove {
  const Index* listed;
  const Shove* shoves;
  Bodies bodies;

  BIOTOPE_HD void operator()(Index nth) const {
    const Index slot = listed[nth];
    const Shove shove = shoves[nth];
    BIOTOPE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      bodies.position[axis][slot] += shove.position[axis];
      bodies.velocity[axis][slot] += shove.velocity[axis];
    }
  }
};

}  // namespace biotope::foragers
