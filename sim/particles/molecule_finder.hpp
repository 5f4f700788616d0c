// Molecules are the connected components of the bonds.
#pragma once

#include <glm/geometric.hpp>

#include "sim/particles/connected_components.hpp"
#include "sim/particles/state.hpp"
#include "sim/view/shapes.hpp"

namespace biotope::particles {

struct BondGraph {
  Topology topology;

  template <class Visit>
  BIOTOPE_HD void for_each_neighbour(Index i, const Visit& visit) const {
    topology.for_each_within(Exclusion::kBonds, i, visit);
  }
};

struct JoinRoot {
  const uint32_t* id;
  const Index* root;
  uint32_t* atoms;
  uint32_t* least_id;

  BIOTOPE_HD void operator()(Index i) const {
    atomic_add(atoms + root[i], 1);
    atomic_min(least_id + root[i], id[i]);
  }
};

struct NameMolecule {
  const Index* root;
  const uint32_t* least_id;
  uint32_t* molecule;

  BIOTOPE_HD void operator()(Index i) const { molecule[i] = least_id[root[i]]; }
};

struct MoleculeTotals {
  uint32_t molecules = 0;  ///< Of two atoms or more.
  uint32_t largest = 0;
  uint64_t bond_ends = 0;

  /// Over the bonds that are axes: how many, and the sums of xx, yy, zz, xy, xz, yz of their
  /// directions.
  Sums<double, 7> axes{};

  BIOTOPE_HD void merge(const MoleculeTotals& other) {
    molecules += other.molecules;
    largest = max(largest, other.largest);
    bond_ends += other.bond_ends;
    axes.merge(other.axes);
  }
};

struct MoleculeTotalsOf {
  State state;
  const uint32_t* atoms;  ///< In the molecule, at its root; else 0.

  BIOTOPE_HD MoleculeTotals operator()(Index i) const {
    const Topology& topology = state.topology;
    MoleculeTotals totals{atoms[i] > 1 ? 1U : 0U, atoms[i], topology.degree(i)};
    for (uint32_t slot = 0; slot < topology.slots; ++slot) {
      const Index j = topology.link[slot][i];
      if (j == kNoAtom || j < i || !topology.bond_laws[topology.bond_type[slot][i]].is_axis)
        continue;
      const Vec3 arm = state.between(i, j);
      const Vec3 u = arm / max(glm::length(arm), 1e-20F);
      totals.axes.merge({{1, u.x * u.x, u.y * u.y, u.z * u.z, u.x * u.y, u.x * u.z, u.y * u.z}});
    }
    return totals;
  }
};

/// Flags the atoms in one row's molecule, and counts them by species.
struct TallyMolecule {
  State state;
  const uint32_t* molecule;
  Index row;
  uint32_t* atoms;
  uint8_t* flags;

  BIOTOPE_HD void operator()(Index i) const {
    flags[i] = molecule[i] == molecule[row] ? 1 : 0;
    if (flags[i] != 0) atomic_add(atoms + state.species[i], 1);
  }
};

struct MarkAtom {
  State state;
  const Index* rows;
  Ball* marks;

  BIOTOPE_HD void operator()(Index k) const {
    marks[k] = {state.box.wrap(state.at(state.position, rows[k])), state.diameter[rows[k]] / 3};
  }
};

template <class Backend>
class MoleculeFinder {
 public:
  MoleculeFinder(Backend& backend, Index capacity)
      : backend_(backend),
        components_(backend, capacity),
        atoms_(backend, capacity),
        totals_(backend) {}

  /// Also gives each atom, in `molecule`, the least id in its molecule.
  MoleculeTotals find(const State& state, uint32_t* molecule) {
    const Device::ProfileScope stage(backend_, "molecules");
    const Index count = state.count;
    const Index* root = components_.roots(backend_, count, BondGraph{state.topology});
    Buffer<uint32_t>& least_id = components_.scratch();
    least_id.fill_bytes(0xFF);
    atoms_.fill_bytes(0);
    backend_.for_each("molecules", count, JoinRoot{state.id, root, atoms_.data(), least_id.data()});
    backend_.for_each("molecules", count, NameMolecule{root, least_id.data(), molecule});
    return totals_(backend_, count, MoleculeTotalsOf{state, atoms_.data()});
  }

 private:
  Backend& backend_;
  ConnectedComponents components_;
  Buffer<uint32_t> atoms_;
  Totals totals_;
};

}  // namespace biotope::particles
