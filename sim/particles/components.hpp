// Molecules are the connected components of the bonds, found by hooking and pointer jumping
// (Shiloach and Vishkin, 1982). Every atom points to one of lower row in its molecule; each round
// hooks trees on to their neighbours' and halves their depth, so a chain of n atoms takes about log
// n rounds.
#pragma once

#include <glm/geometric.hpp>

#include "sim/engine/atomics.hpp"
#include "sim/engine/reduction.hpp"
#include "sim/particles/state.hpp"
#include "sim/view/shapes.hpp"

namespace biotope::particles {

struct StandAlone {
  Index* parent;

  BIOTOPE_HD void operator()(Index i) const { parent[i] = i; }
};

/// `next` starts as a copy of `parent`.
struct HookTrees {
  Topology topology;
  const Index* parent;
  Index* next;

  BIOTOPE_HD void operator()(Index i) const {
    Index least = parent[parent[i]];
    topology.for_each_within(Exclusion::kBonds, i,
                             [&](Index j) { least = min(least, parent[parent[j]]); });
    if (least == parent[i]) return;
    atomic_min(next + i, least);
    atomic_min(next + parent[i], least);
  }
};

struct ParentChanged {
  const Index* parent;
  const Index* next;

  BIOTOPE_HD Sums<uint32_t, 1> operator()(Index i) const {
    return {{parent[i] != next[i] ? 1U : 0U}};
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
class Components {
 public:
  Components(Backend& backend, Index capacity)
      : backend_(backend),
        parent_(backend, capacity),
        next_(backend, capacity),
        atoms_(backend, capacity),
        totals_(backend) {}

  /// Also gives each atom, in `molecule`, the least id in its molecule.
  MoleculeTotals find(const State& state, uint32_t* molecule) {
    const Device::ProfileScope stage(backend_, "molecules");
    const Index count = state.count;
    backend_.for_each("molecules", count, StandAlone{parent_.data()});
    do {
      backend_.copy(next_.data(), parent_.data(), count * sizeof(Index));
      backend_.for_each("molecules", count,
                        HookTrees{state.topology, parent_.data(), next_.data()});
      std::swap(parent_, next_);
    } while (totals_(backend_, count, ParentChanged{parent_.data(), next_.data()}).of[0] > 0);

    Buffer<uint32_t>& least_id = next_;
    least_id.fill_bytes(0xFF);
    atoms_.fill_bytes(0);
    backend_.for_each("molecules", count,
                      JoinRoot{state.id, parent_.data(), atoms_.data(), least_id.data()});
    backend_.for_each("molecules", count, NameMolecule{parent_.data(), least_id.data(), molecule});
    return totals_(backend_, count, MoleculeTotalsOf{state, atoms_.data()});
  }

 private:
  Backend& backend_;
  Buffer<Index> parent_;
  Buffer<Index> next_;
  Buffer<uint32_t> atoms_;
  Totals totals_;
};

}  // namespace biotope::particles
