#pragma once

#include "sim/engine/table.hpp"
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
  Planes<float> force{};      ///< At `position`, whenever a step has ended.
  Planes<float> reference{};  ///< Where the particle was when the lists were built.
  Planes<float> probe{};      ///< Where forces are evaluated next. For Verlet, `position` itself.
  Planes<float> second{};     ///< RK4's second force.

  Planes<int32_t> image{};  ///< Box lengths to add to `position` to undo its wrapping.
  Planes<float> origin{};   ///< The unwrapped position that displacements are measured from.

  uint32_t* id = nullptr;
  uint32_t* species = nullptr;
  float* charge = nullptr;
  float* mass = nullptr;
  float* diameter = nullptr;
  float* root = nullptr;  ///< See `Traits`.

  /// What a search takes for the diameter: enough to cover any law that reaches past the core.
  float* extent = nullptr;
  float least_extent = 0;  ///< Half the real-space cutoff of an Ewald sum.
  float* kind = nullptr;   ///< Null if the core is the only law of short range.

  const Element* elements = nullptr;  ///< By species.
  Topology topology{};
  float* formal_charge = nullptr;  ///< Null without bonds.
  Planes<float> applied{};         ///< A force from outside. Null without one.
  Planes<float> term_force{};      ///< The sum of the force terms, at the probes. Null without any.

  /// After the table has been permuted.
  void follow(const Table& table) {
    table.follow(position.data, velocity.data, force.data, reference.data, probe.data, second.data,
                 image.data, origin.data, id, species, charge, mass, diameter, root, extent, kind,
                 topology.partner.data, topology.link.data, topology.bond_type.data,
                 topology.angle_types.data, formal_charge, applied.data);
  }

  /// For searches.
  [[nodiscard]] BIOTOPE_HD Traits<float> reach_traits(Index i) const {
    return {root[i], extent[i]};
  }

  /// For forces. Only what can differ between pairs of this form is fetched.
  template <class Pairs>
  [[nodiscard]] BIOTOPE_HD Traits<float> traits(Index i, float its_root) const {
    return {its_root, Pairs::kMixed ? diameter[i] : 0, Pairs::kKinds ? kind[i] : 0};
  }

  [[nodiscard]] BIOTOPE_HD const Element& element(Index i) const { return elements[species[i]]; }

  [[nodiscard]] BIOTOPE_HD bool has_free_valence(Index i) const {
    return topology.degree(i) < element(i).valence;
  }

  /// From one probe to the nearest image of another.
  [[nodiscard]] BIOTOPE_HD Vec3 between(Index from, Index to) const {
    return box.between(at(probe, from), at(probe, to));
  }

  [[nodiscard]] BIOTOPE_HD double unwrapped(int axis, Index i) const {
    return position[axis][i] + double{box.length[axis]} * image[axis][i];
  }

  /// A row of a vector column, with z = 0 in a plane.
  [[nodiscard]] BIOTOPE_HD Vec3 at(const Planes<float>& column, Index i) const {
    return {column[0][i], column[1][i], box.dimensions == 3 ? column[2][i] : 0};
  }
};

template <int kDimensions>
BIOTOPE_HD void add_term_force(const State& state, Index i, float (&force)[3]) {
  if (state.term_force.data == nullptr) return;
  BIOTOPE_UNROLL
  for (int axis = 0; axis < kDimensions; ++axis) force[axis] += state.term_force[axis][i];
}

/// Fills in the working columns from the saved ones.
struct Prepare {
  State state;

  BIOTOPE_HD void operator()(Index i) const {
    state.root[i] = copysignf(sqrtf(fabsf(state.charge[i])), state.charge[i]);
    for (int axis = 0; axis < state.box.dimensions; ++axis) {
      state.probe[axis][i] = state.position[axis][i];
    }
    if (state.extent == state.diameter) return;
    const Element& element = state.element(i);
    if (state.kind != nullptr) state.kind[i] = element.kind;
    state.extent[i] = max(max(element.extent, state.least_extent),
                          element.has_usual_core ? state.diameter[i] : 0);
  }
};

}  // namespace biotope::particles
