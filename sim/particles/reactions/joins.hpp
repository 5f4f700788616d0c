// Bond types that form and break by themselves. Each atom with free valence picks the nearest that
// it could bond to, and two that pick each other bond, so no atom gains more than one bond.
// Overstretched bonds break. Both ends of a bond work out the same distance, and so agree with no
// synchronisation.
#pragma once

#include <glm/geometric.hpp>

#include "sim/engine/reduction.hpp"
#include "sim/engine/spatial_hash.hpp"
#include "sim/particles/state.hpp"

namespace biotope::particles {

struct LocateFreeAtom {
  State state;

  BIOTOPE_HD Located operator()(Index i) const {
    const Vec3 at = state.box.wrap(state.at(state.position, i));
    return {{at.x, at.y, at.z, 0}, state.has_free_valence(i) ? 0 : Located::kAbsent};
  }
};

struct Reactants {
  State state;
  const uint32_t* joins;  ///< For each two species: one more than the type of their bond, or 0.
  uint32_t species;
  Index* picks;

  [[nodiscard]] BIOTOPE_HD uint32_t join(Index i, Index j) const {
    return joins[state.species[i] * species + state.species[j]];
  }

  [[nodiscard]] BIOTOPE_HD float distance2(Index i, Index j) const {
    const Vec3 apart = state.between(i, j);
    return glm::dot(apart, apart);
  }

  [[nodiscard]] BIOTOPE_HD bool is_matched(Index i) const {
    return picks[i] != kNoAtom && picks[picks[i]] == i;
  }

  [[nodiscard]] BIOTOPE_HD bool is_overstretched(Index i, uint32_t slot) const {
    const Index j = state.topology.link[slot][i];
    const float most = state.topology.bond_laws[state.topology.bond_type[slot][i]].breaks_at;
    return j != kNoAtom && most > 0 && distance2(i, j) > most * most;
  }
};

struct PickPartner {
  static constexpr Index kGrain = 512;

  Reactants reactants;
  HashView hash;
  float reach;

  BIOTOPE_HD void operator()(Index i) const {
    const State& state = reactants.state;
    Index best = kNoAtom;
    float least = INFINITY;
    const auto consider = [&](Index k, Point /*point*/) {
      const Index j = hash.order[k];
      const uint32_t join = reactants.join(i, j);
      if (join == 0 || j == i) return;
      const float r2 = reactants.distance2(i, j);
      const float most = state.topology.bond_laws[join - 1].forms_at;
      if (!(r2 < most * most) || r2 > least || (r2 == least && state.id[j] > state.id[best]))
        return;
      // No double bonds, and no rings of three.
      if (state.topology.is_within(Exclusion::kAngles, i, j)) return;
      best = j;
      least = r2;
    };
    const Located own = LocateFreeAtom{state}(i);
    if (own.grid != Located::kAbsent) hash.for_each_near(0, own.point.position(), reach, consider);
    reactants.picks[i] = best;
  }
};

/// Ends of bonds that will form, and that will break.
using BondEnds = Sums<uint32_t, 2>;

struct ChangesAt {
  Reactants reactants;

  BIOTOPE_HD BondEnds operator()(Index i) const {
    BondEnds ends{{reactants.is_matched(i) ? 1U : 0U, 0}};
    for (uint32_t slot = 0; slot < reactants.state.topology.slots; ++slot) {
      ends.of[1] += reactants.is_overstretched(i, slot) ? 1 : 0;
    }
    return ends;
  }
};

struct React {
  Reactants reactants;

  BIOTOPE_HD void operator()(Index i) const {
    const State& state = reactants.state;
    for (uint32_t slot = 0; slot < state.topology.slots; ++slot) {
      if (reactants.is_overstretched(i, slot)) state.topology.detach(i, slot);
    }
    if (!reactants.is_matched(i)) return;
    const Index j = reactants.picks[i];
    state.topology.attach(i, j, state.id[j], reactants.join(i, j) - 1, state.element(i).angle);
  }
};

}  // namespace biotope::particles
