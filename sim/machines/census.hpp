// Counts of the bodies that are on trial.
#pragma once

#include "sim/core/atomics.hpp"
#include "sim/core/reduction.hpp"
#include "sim/machines/trials.hpp"

namespace biotope::machines {

/// A plan says which kind of part is on each node: there are 3^9.
inline constexpr Index kPlans = 19683;

BIOTOPE_HD Index plan_of(const Genomes& genomes, Index row) {
  Index plan = 0;
  for (int node = 0; node < kNodes; ++node) {
    plan = 3 * plan + static_cast<Index>(genomes.part(node, row));
  }
  return plan;
}

struct CountPlans {
  Genomes genomes;
  uint32_t* counts;

  BIOTOPE_HD void operator()(Index row) const { atomic_add(counts + plan_of(genomes, row), 1); }
};

struct Census {
  enum : uint8_t { kWheels, kSensors, kAlike, kCount };
  using Result = Sums<uint64_t, kCount>;

  Genomes genomes;
  const uint32_t* plan_counts;

  BIOTOPE_HD Result operator()(Index row) const {
    Result result;
    for (int node = 0; node < kNodes; ++node) {
      result.of[kWheels] += genomes.part(node, row) == Part::kWheel ? 1 : 0;
      result.of[kSensors] += genomes.part(node, row) == Part::kSensor ? 1 : 0;
    }
    result.of[kAlike] = plan_counts[plan_of(genomes, row)];
    return result;
  }
};

struct CountBroken {
  Trials trials;

  BIOTOPE_HD Sums<uint32_t, 1> operator()(Index row) const {
    const float sum = trials.position[0][row] + trials.position[1][row] + trials.spin[row];
    return {{fabsf(sum) < HUGE_VALF ? 0U : 1U}};
  }
};

}  // namespace biotope::machines
