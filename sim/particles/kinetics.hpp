#pragma once

#include "sim/particles/state.hpp"

namespace biotope::particles {

struct Kinetics {
  double momentum[3] = {};
  double energy = 0;  ///< In units of mass x speed^2.
  double mass = 0;

  BIOTOPE_HD void merge(const Kinetics& other) {
    for (int axis = 0; axis < 3; ++axis) momentum[axis] += other.momentum[axis];
    energy += other.energy;
    mass += other.mass;
  }
};

struct KineticsOf {
  State state;

  BIOTOPE_HD Kinetics operator()(Index i) const {
    const Vec3 v = state.at(state.velocity, i);
    const double mass = state.mass[i];
    const double speed2 = double{v.x} * v.x + double{v.y} * v.y + double{v.z} * v.z;
    return {{mass * v.x, mass * v.y, mass * v.z}, mass * speed2 / 2, mass};
  }
};

}  // namespace biotope::particles
