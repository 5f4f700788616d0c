// What the editor's tools do.
#pragma once

#include "sim/core/display.hpp"
#include "sim/foragers/feeding.hpp"

namespace biotope::foragers {

struct EraseBodies {
  PopulationView population;
  Pairs position;
  Disc disc;

  BIOTOPE_HD void operator()(Index slot) const {
    if (population.alive(slot) && disc.covers(position.at(slot))) {
      population.kill(slot, Death::kRemoved);
    }
  }
};

/// Lasting food reappears elsewhere, as if it had been eaten.
struct EraseFood {
  Regrow regrow;
  Disc disc;

  BIOTOPE_HD void operator()(Index item) const {
    if (disc.covers(regrow.food(item))) regrow(item);
  }
};

/// Claims that put the lowest reward first.
struct ClaimByWorst {
  PopulationView population;
  const float* reward;

  BIOTOPE_HD void operator()(Index slot) const {
    population.claims[slot] = population.alive(slot) ? claim_by(-reward[slot]) : kNoClaim;
  }
};

struct Displace {
  PopulationView population;

  BIOTOPE_HD void operator()(Index nth) const {
    population.kill(population.ranked[nth], Death::kRemoved);
  }
};

struct MoveOrRemove {
  PopulationView population;
  Bodies bodies;
  Land land;
  float size;
  Index slot;
  bool removes;
  Vec2 to;

  BIOTOPE_HD void operator()(Index /*only*/) const {
    if (!population.alive(slot)) return;
    if (removes) return population.kill(slot, Death::kRemoved);
    bodies.stand(slot, land, size, to);
  }
};

/// Fills spare rows of the table, and returns false if they ran out. The hash must be built again.
bool scatter_food(Food& food, const Land& land, const Edit& dab, uint64_t seed, uint64_t step);

}  // namespace biotope::foragers
