// From what the sensors see to what the wheels are told.
#pragma once

#include "sim/machines/genome.hpp"

namespace biotope::machines {

/// 1 if the node has a sensor with the food in its cone, else 0. `food` is from the centre of mass,
/// in the chassis's own frame.
template <class F>
BIOTOPE_HD F sense(const Genomes& genomes, Index row, int node, const Mass<F>& mass,
                   const Pair<F>& food) {
  const F cone = load<F>(genomes.cone[node] + row) * (1.0F / 360);
  if (!any(cone > 0.0F)) return 0.0F;
  const F direction = load<F>(genomes.direction[node] + row) * (1.0F / 360);
  const Pair<F> sight = food - mass.arm(node);
  const auto inside =
      sight.dot({cosine(direction), sine(direction)}) > sight.length() * cosine(cone);
  return select(cone > 0.0F && inside, F(1.0F), F(0.0F));
}

/// A wheel's bias plus the weights of the sensors that see food, held between -1 and 1.
template <class F>
BIOTOPE_HD F command(const Genomes& genomes, Index row, int wheel, const F (&seen)[kNodes]) {
  F sum = load<F>(genomes.bias[wheel] + row);
  BIOTOPE_UNROLL
  for (int sensor = 0; sensor < kNodes; ++sensor) {
    // Most weights need not be read, and they are most of a trial's memory.
    if (any(seen[sensor] > 0.0F)) {
      sum = mul_add(load<F>(genomes.weight(wheel, sensor) + row), seen[sensor], sum);
    }
  }
  return within(sum, F(1.0F));
}

}  // namespace biotope::machines
