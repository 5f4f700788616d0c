// Ewald's sum in float64, wave by wave and image by image, with no mesh.
#pragma once

#include "tests/sim/particles/reference.hpp"

namespace biotope::test {

struct EwaldSum {
  Vectors forces;
  double energy = 0;

  /// Of the snapshot's charges, less its excluded pairs. It is converged to about 1e-10.
  explicit EwaldSum(const Snapshot& snapshot);
};

}  // namespace biotope::test
