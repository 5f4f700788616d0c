// The viewer's tools. What they add or take away goes through the ledger like everything else.
#pragma once

#include "sim/organisms/food.hpp"
#include "sim/organisms/life.hpp"

namespace biotope::organisms {

struct PlanDab {
  Delivery* delivery;
  PlaneView plane;
  Books books;
  Index amount;

  BIOTOPE_HD void operator()(Index /*only*/) const { delivery->admit(amount, plane, books); }
};

struct DabFood {
  const Delivery* delivery;
  Food food;
  PlaneView plane;
  Settings settings;
  Landing landing;
  Fare fare;
  uint64_t seed;
  uint64_t step;

  BIOTOPE_HD void operator()(Index nth) const {
    delivery->deliver(nth, food, plane, [&](Index item) {
      Random random(seed, step, food.id[item], Purpose::kFoodSown);
      food.put(item, landing.point({settings.size}, random), fare, settings.supply, step);
    });
  }
};

struct EraseFood {
  Food food;
  PlaneView plane;
  Disc disc;

  BIOTOPE_HD void operator()(Index place) const {
    if (disc.covers(plane.sites.position(place))) food.remove(plane, place);
  }
};

/// Removes the organism in `only`, or if that is kNoIndex all within the disc.
struct EraseBodies : Undertaker {
  Disc disc;
  Index only;

  BIOTOPE_HD void operator()(Index slot) const {
    const bool chosen = only == kNoIndex ? disc.covers(bodies.position.at(slot)) : slot == only;
    if (chosen && population.alive(slot)) bury(slot, Death::kRemoved);
  }
};

}  // namespace biotope::organisms
