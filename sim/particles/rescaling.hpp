// What scales or shifts all velocities alike: Bussi's thermostat, and the removal of drift.
#pragma once

#include "sim/particles/kinetics.hpp"
#include "sim/particles/streams.hpp"
#include "sim/particles/thermostat.hpp"

namespace biotope::particles {

/// v' = scale (v - drift) + kept_drift
struct Rescaling {
  float scale;
  float drift[3];
  float kept_drift[3];
};

/// The sum of the squares of `count` standard normal numbers: twice a gamma variate, drawn by the
/// method of Marsaglia and Tsang (2000).
BIOTOPE_HD double chi_squared(double count, Random& random) {
  if (count < 2) {
    const double normal = random.normal_pair().x;
    return count * normal * normal;
  }
  const double d = count / 2 - 1.0 / 3;
  for (;;) {
    const double normal = random.normal_pair().x;
    const double root = 1 + normal / sqrt(9 * d);
    const double v = root * root * root;
    if (v > 0 && log(1.0 - random.uniform()) < normal * normal / 2 + d * (1 - v + log(v))) {
      return 2 * d * v;
    }
  }
}

/// One thread's work. Stochastic velocity rescaling (Bussi, Donadio and Parrinello, 2007) draws the
/// next kinetic energy of f degrees of freedom, with c = exp(-friction dt) and a normal number R,
/// as
///
///   K' = (sqrt(c K) + R sqrt((1 - c) k T / 2))^2 + (1 - c) k T / 2 chi_squared(f - 1)
struct PlanRescaling {
  const Kinetics* kinetics;
  Rescaling* rescaling;
  HaltCheck halt_check;
  uint64_t seed;
  Bath bath;
  double lost;        ///< 1 - c; 0 without the thermostat.
  double freedom;     ///< f
  bool about_centre;  ///< Whether the centre of mass is left out of K and f.
  bool removes_drift;

  BIOTOPE_HD void operator()(Index /*only*/) const {
    double energy = kinetics->energy;
    for (int axis = 0; axis < 3; ++axis) {
      const double drift = about_centre ? kinetics->momentum[axis] / kinetics->mass : 0;
      energy -= kinetics->momentum[axis] * drift / 2;
      rescaling->drift[axis] = static_cast<float>(drift);
      rescaling->kept_drift[axis] = removes_drift ? 0 : static_cast<float>(drift);
    }
    rescaling->scale = 1;
    // Particles at rest have no direction to be scaled along.
    if (lost == 0 || freedom < 1 || !(energy > 1e-12 * kinetics->energy)) return;
    const uint64_t step = halt_check.now() / HaltCheck::kPerStep;
    Random random(seed, step, 0, kVelocityRescalingStream);
    const double share = lost * bath.at(step) / 2;
    const double along = sqrt((1 - lost) * energy) + random.normal_pair().x * sqrt(share);
    const double next = along * along + share * chi_squared(freedom - 1, random);
    rescaling->scale = static_cast<float>(min(sqrt(next / energy), 1e30));
  }
};

struct Rescale {
  State state;
  const Rescaling* rescaling;

  BIOTOPE_HD void operator()(Index i) const {
    for (int axis = 0; axis < state.box.dimensions; ++axis) {
      float& v = state.velocity[axis][i];
      v = rescaling->scale * (v - rescaling->drift[axis]) + rescaling->kept_drift[axis];
    }
  }
};

}  // namespace biotope::particles
