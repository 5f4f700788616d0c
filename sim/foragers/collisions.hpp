// Bodies are boxes along the map's axes. Two that overlap part along the axis of least overlap:
// each takes half of the push, and they swap their velocities along it. All contacts are worked
// out from copies of the state at the start of the step.
#pragma once

#include "sim/foragers/state.hpp"

namespace biotope::foragers {

/// The contacts of one species with itself or with the other.
struct ContactSet {
  ContactSearch search;
  const Depth* theirs;  ///< By place, and filled in only for those in contact.
  int64_t seniority;    ///< Breaks the tie between two bodies at the same point.

  static ContactSet of(const Species& own, const Species& others) {
    return {{own.hash.view(), others.hash.view(),
             (own.traits.body_size + others.traits.body_size) / 2, own.touching.flags()},
            others.depths.data(),
            (int64_t{own.hunts()} - int64_t{others.hunts()}) * kNoIndex};
  }
};

struct GatherDepth {
  const Index* slot_at;
  Bodies bodies;
  Depth* depths;

  BIOTOPE_HD void fetch(Index place) const {
    prefetch(slot_at + place);
    prefetch(depths + place);
  }

  BIOTOPE_HD void fetch_further(Index place) const {
    const Index slot = slot_at[place];
    prefetch(bodies.position[2] + slot);
    for (int axis = 0; axis < 3; ++axis) prefetch(bodies.velocity[axis] + slot);
  }

  BIOTOPE_HD void operator()(Index place) const {
    const Index slot = slot_at[place];
    depths[place] = {bodies.position[2][slot],
                     {bodies.velocity.at(slot), bodies.velocity[2][slot]}};
  }
};

struct Collide {
  static constexpr Index kGrain = 256;

  ContactSet kin;
  ContactSet rivals;  ///< The same as `kin` if there is one species.
  Bodies bodies;

  [[nodiscard]] BIOTOPE_HD bool has_rivals() const { return rivals.seniority != 0; }

  BIOTOPE_HD void fetch(Index place) const {
    const Sites& sites = kin.search.queries.sites;
    prefetch(sites.x + place);
    prefetch(sites.y + place);
    prefetch(sites.item + place);
    prefetch(kin.theirs + place);
  }

  BIOTOPE_HD void fetch_further(Index place) const {
    const PlaneView& plane = kin.search.queries;
    prefetch(plane.starts + plane.bucket(plane.sites.position(place)));
    const Index slot = plane.sites.item[place];
    for (int axis = 0; axis < 3; ++axis) {
      prefetch(bodies.position[axis] + slot);
      prefetch(bodies.velocity[axis] + slot);
    }
  }

  BIOTOPE_HD void operator()(Index place) const {
    const Sites& sites = kin.search.queries.sites;
    const Depth mine = kin.theirs[place];
    Vec3 position(sites.position(place), mine.height);
    Vec3 velocity = mine.velocity;
    meet(kin, place, mine, position, velocity);
    if (has_rivals()) meet(rivals, place, mine, position, velocity);
    const Index slot = sites.item[place];
    BIOTOPE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      bodies.position[axis][slot] = position[axis];
      bodies.velocity[axis][slot] = velocity[axis];
    }
    kin.search.flags[place] = 0;
  }

  BIOTOPE_HD static void meet(const ContactSet& meeting, Index place, const Depth& mine,
                              Vec3& position, Vec3& velocity) {
    const ContactSearch& search = meeting.search;
    search.for_each_contact(place, [&](Index other, Vec2 level) {
      const Depth theirs = meeting.theirs[other];
      const Vec3 apart(level, mine.height - theirs.height);
      const float widest = max(max(fabsf(apart.x), fabsf(apart.y)), fabsf(apart.z));
      if (widest >= search.reach) return;
      const auto x = static_cast<float>(widest == fabsf(apart.x));
      const float y = static_cast<float>(widest == fabsf(apart.y)) * (1 - x);
      const Vec3 axis(x, y, 1 - x - y);
      const bool later = meeting.seniority + place > other;
      const float along = widest > 0 ? axis.x * apart.x + axis.y * apart.y + axis.z * apart.z
                          : later    ? 1.0F
                                     : -1.0F;
      position += axis * copysignf((search.reach - widest) / 2, along);
      velocity += axis * (theirs.velocity - mine.velocity);
    });
  }
};

/// All that comes before `Collide`, as one rule for a GPU.
struct FindContacts {
  Collide collision;
  GatherDepth gather;

  BIOTOPE_HD void operator()(Index place) const {
    collision.kin.search(place);
    if (collision.has_rivals()) collision.rivals.search(place);
    if (collision.kin.search.flags[place] != 0) gather(place);
  }
};

}  // namespace biotope::foragers
