// The sums behind the metrics.
#pragma once

#include "sim/organisms/food.hpp"

namespace biotope::organisms {

struct SurveyBodies {
  enum Sum : uint8_t {
    kLiving,
    kHerbivores,
    kCarnivores,
    kGeneration,
    kEnergy,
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
    sums.of[kGeneration] = population.generation[slot];
    sums.of[kEnergy] = bodies.energy[slot];
    sums.of[kUpkeepPaid] = bodies.upkeep_paid[slot];
    sums.of[kWallsPaid] = bodies.walls_paid[slot];
    BIOTOPE_UNROLL
    for (int gene = 0; gene < kGenes; ++gene) {
      const double value = bodies.genes[gene][slot];
      sums.of[kGeneSums + gene] = value;
      sums.of[kGeneSquares + gene] = value * value;
    }
    return sums;
  }
};

struct SurveyFood {
  using Result = Sums<uint32_t, kFares>;

  Food food;

  BIOTOPE_HD Result operator()(Index item) const {
    const uint32_t fare = food.present(item) ? food.fare[item] : uint32_t{kFares};
    return {{fare == kPlant, fare == kMeat, fare == kRotten}};
  }
};

}  // namespace biotope::organisms
