// A uniform electric field E, a force F of each particle's own, and a harmonic trap k about the
// box's middle m:
//
//   U = -(q E + F) . x + sum over axes of k/2 (x - m)^2
//
// The first x is unwrapped, so that the work done on a particle that leaves a periodic box is not
// lost from the total energy. None adds to the pressure.
#pragma once

#include "sim/particles/force_term.hpp"

namespace biotope::particles {

struct ExternalForces {
  Vec3 electric;
  Vec3 trap;

  [[nodiscard]] BIOTOPE_HD Vec3 force(const State& state, Index i) const {
    return electric * state.charge[i] - trap * from_middle(state, i) + applied(state, i);
  }

  [[nodiscard]] BIOTOPE_HD ForceTotals totals(const State& state, Index i) const {
    const Vec3 offset = from_middle(state, i);
    const Vec3 own = applied(state, i);
    ForceTotals totals;
    BIOTOPE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (axis == state.box.dimensions) break;
      totals.energy +=
          0.5 * trap[axis] * offset[axis] * offset[axis] -
          (double{state.charge[i]} * electric[axis] + own[axis]) * state.unwrapped(axis, i);
    }
    return totals;
  }

 private:
  [[nodiscard]] BIOTOPE_HD static Vec3 applied(const State& state, Index i) {
    return state.applied.data != nullptr ? state.at(state.applied, i) : Vec3(0);
  }

  [[nodiscard]] BIOTOPE_HD static Vec3 from_middle(const State& state, Index i) {
    const Box& box = state.box;
    return box.between(0.5F * Vec3(box.length[0], box.length[1], box.length[2]),
                       state.at(state.probe, i));
  }
};

}  // namespace biotope::particles
