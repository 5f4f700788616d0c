// The sums behind the metrics.
#pragma once

#include "sim/engine/world.hpp"
#include "sim/organisms/state.hpp"

namespace biotope::organisms {

struct SumBodies {
  enum Sum : uint8_t {
    kLiving,
    kHerbivores,
    kCarnivores,
    kHunters,
    kGeneration,
    kEnergy,  ///< In quanta, as are the next two.
    kUpkeepPaid,
    kWallsPaid,
    kGeneSums,
    kGeneSquares = kGeneSums + uint8_t{kGenes},
    kSums = kGeneSquares + uint8_t{kGenes},
  };
  using Result = Sums<double, kSums>;

  PopulationView population;
  Bodies bodies;

  BIOTOPE_HD Result operator()(Index slot) const {
    Result sums;
    if (!population.alive(slot)) return sums;
    sums.of[kLiving] = 1;
    sums.of[kHerbivores] = bodies.genes[kDiet][slot] < 0.25F ? 1 : 0;
    sums.of[kCarnivores] = bodies.genes[kDiet][slot] > 0.75F ? 1 : 0;
    const bool has_killed = bodies.kills != nullptr && bodies.kills[slot] > 0;
    sums.of[kHunters] = has_killed && bodies.genes[kDiet][slot] > 0.5F ? 1 : 0;
    sums.of[kGeneration] = population.generation[slot];
    sums.of[kEnergy] = static_cast<double>(bodies.quanta[slot]);
    sums.of[kUpkeepPaid] = static_cast<double>(bodies.upkeep_paid[slot]);
    sums.of[kWallsPaid] = static_cast<double>(bodies.walls_paid[slot]);
    BIOTOPE_UNROLL
    for (int gene = 0; gene < kGenes; ++gene) {
      const double value = bodies.genes[gene][slot];
      sums.of[kGeneSums + gene] = value;
      sums.of[kGeneSquares + gene] = value * value;
    }
    return sums;
  }
};

struct SumFood {
  using Result = Sums<uint32_t, kFoodTypes>;

  Food food;

  BIOTOPE_HD Result operator()(Index item) const {
    const uint32_t type = food.present(item) ? food.type[item] : uint32_t{kFoodTypes};
    return {{type == kPlant, type == kMeat, type == kRotten}};
  }
};

Metrics metrics_of(const State& state, const SumBodies::Result& sums, const SumFood::Result& items);

}  // namespace biotope::organisms
