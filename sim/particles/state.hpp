#pragma once

#include "sim/core/table.hpp"
#include "sim/particles/box.hpp"
#include "sim/particles/pair_law.hpp"
#include "sim/particles/topology.hpp"

namespace biotope::particles {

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

  /// What a search takes for the diameter: with contact laws, enough to cover their wells.
  float* extent = nullptr;
  float* kind = nullptr;  ///< Null without contact laws.

  const Element* elements = nullptr;  ///< By species.
  Topology topology{};
  float* formal_charge = nullptr;  ///< Null without bonds, like the next.
  Planes<float> bonded{};          ///< The force of bonds and angles, at the probes.

  /// For searches.
  [[nodiscard]] BIOTOPE_HD Traits<float> reach_traits(Index i) const {
    return {root[i], extent[i]};
  }

  /// For forces. Only what can differ between pairs of this form is fetched.
  template <class Pairs>
  [[nodiscard]] BIOTOPE_HD Traits<float> traits(Index i, float its_root) const {
    return {its_root, Pairs::kMixed ? diameter[i] : 0, Pairs::kContacts ? kind[i] : 0};
  }

  [[nodiscard]] BIOTOPE_HD const Element& element(Index i) const { return elements[species[i]]; }

  [[nodiscard]] BIOTOPE_HD bool has_free_valence(Index i) const {
    return topology.degree(i) < element(i).valence;
  }

  /// From one probe to the nearest image of another.
  [[nodiscard]] BIOTOPE_HD Vec3 between(Index from, Index to) const {
    return box.between(at(probe, from), at(probe, to));
  }

  /// A row of a vector column, with z = 0 in a plane.
  [[nodiscard]] BIOTOPE_HD Vec3 at(const Planes<float>& column, Index i) const {
    return {column[0][i], column[1][i], box.dimensions == 3 ? column[2][i] : 0};
  }
};

template <int kDimensions>
BIOTOPE_HD void add_bonded_force(const State& state, Index i, float (&force)[3]) {
  if (state.bonded.data == nullptr) return;
  BIOTOPE_UNROLL
  for (int axis = 0; axis < kDimensions; ++axis) force[axis] += state.bonded[axis][i];
}

/// Fills in the working columns from the saved ones.
struct Prepare {
  State state;

  BIOTOPE_HD void operator()(Index i) const {
    state.root[i] = copysignf(sqrtf(fabsf(state.charge[i])), state.charge[i]);
    for (int axis = 0; axis < state.box.dimensions; ++axis) {
      state.probe[axis][i] = state.position[axis][i];
    }
    if (state.kind == nullptr) return;
    const Element& element = state.element(i);
    state.kind[i] = element.kind;
    state.extent[i] =
        greater(element.contact_extent, element.has_usual_core ? state.diameter[i] : 0);
  }
};

}  // namespace biotope::particles
