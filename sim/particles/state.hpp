#pragma once

#include "sim/core/table.hpp"
#include "sim/particles/box.hpp"
#include "sim/particles/pair_law.hpp"

namespace biotope::particles {

BIOTOPE_HD uint32_t bits_of(float value) { return __builtin_bit_cast(uint32_t, value); }

/// The columns of the particle table, as rules see them. Vectors have one plane per dimension.
struct State {
  Box box;
  Index count = 0;

  /// Wrapped into a periodic box only when lists are built, so that list entries stay true.
  Planes<float> position{};
  Planes<float> velocity{};
  Planes<float> force{};   ///< At `position`, whenever a step has ended.
  Planes<float> anchor{};  ///< Where the particle was when the lists were built.
  Planes<float> probe{};   ///< Where forces are evaluated next. For Verlet, `position` itself.
  Planes<float> second{};  ///< RK4's second force.

  uint32_t* id = nullptr;
  uint32_t* species = nullptr;
  float* charge = nullptr;
  float* mass = nullptr;
  float* diameter = nullptr;
  float* root = nullptr;  ///< See `Traits`.

  [[nodiscard]] BIOTOPE_HD Traits<float> traits(Index i) const { return {root[i], diameter[i]}; }

  /// A row of a vector column, with z = 0 in a plane.
  [[nodiscard]] BIOTOPE_HD Vec3 at(const Planes<float>& column, Index i) const {
    return {column[0][i], column[1][i], box.dimensions == 3 ? column[2][i] : 0};
  }
};

/// Fills in the working columns from the saved ones.
struct Prepare {
  State state;

  BIOTOPE_HD void operator()(Index i) const {
    state.root[i] = copysignf(sqrtf(fabsf(state.charge[i])), state.charge[i]);
    for (int axis = 0; axis < state.box.dimensions; ++axis) {
      state.probe[axis][i] = state.position[axis][i];
    }
  }
};

}  // namespace biotope::particles
