// Flow through a reactor of constant volume, as in a chemostat. Each molecule leaves with one
// chance, whatever its size, and each of its atoms is replaced where it was by a free one of the
// feed.
#pragma once

#include "sim/particles/reactions/atoms.hpp"
#include "sim/particles/streams.hpp"

namespace biotope::particles {

struct Outflow {
  const uint32_t* molecule;
  uint64_t seed;
  uint64_t step;
  float chance;

  /// All atoms of a molecule draw the same number, so no bond is left with one end.
  [[nodiscard]] BIOTOPE_HD bool takes(Index i) const {
    return Random(seed, step, molecule[i], kOutflowStream).uniform() < chance;
  }
};

/// The atoms that leave, and the ends of bonds that leave with them.
struct LeavingAt {
  Outflow outflow;
  Topology topology;

  BIOTOPE_HD Sums<uint64_t, 2> operator()(Index i) const {
    if (!outflow.takes(i)) return {};
    return {{1, topology.degree(i)}};
  }
};

struct WashOut {
  Outflow outflow;
  ReactingAtoms atoms;

  BIOTOPE_HD void operator()(Index i) const {
    if (!outflow.takes(i)) return;
    const State& state = atoms.state;
    for (uint32_t slot = 0; slot < state.topology.slots; ++slot) state.topology.detach(i, slot);
    const float draw = Random(outflow.seed, outflow.step, state.id[i], kInflowStream).uniform();
    uint32_t species = 0;
    while (draw >= atoms.fresh[species].feed_up_to) ++species;
    atoms.convert(i, species);
    if (atoms.atom_state != nullptr) atoms.atom_state[i] = atoms.fresh[species].state;
    if (!atoms.strands.starts_at(i)) return;
    atoms.strands.parent[i] = kNoAtom;
    atoms.strands.born_at[i] = 0;
  }
};

}  // namespace biotope::particles
