#pragma once

#include "sim/particles/reactions/rule_book.hpp"
#include "sim/particles/reactions/strands.hpp"

namespace biotope::particles {

/// The particles, with the columns that only reactions look at.
struct ReactingAtoms {
  State state;
  uint32_t* atom_state;  ///< Null in a scene without rules.
  Strands strands;
  const FreshAtom* fresh;  ///< By species.

  /// The atom keeps its kinetic energy, so that only the potential energy needs booking.
  BIOTOPE_HD void convert(Index i, uint32_t species) const {
    const FreshAtom made = fresh[species];
    const float scale = sqrtf(state.mass[i] / made.mass);
    for (int axis = 0; axis < state.box.dimensions; ++axis) state.velocity[axis][i] *= scale;
    state.species[i] = species;
    state.formal_charge[i] = made.charge;
    state.mass[i] = made.mass;
    state.diameter[i] = made.diameter;
  }
};

}  // namespace biotope::particles
