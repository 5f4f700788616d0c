// A strand is a chain of backbone bonds that was there at the start, or that a birth has finished.
// Its first atom stands for it, and holds its descent.
#pragma once

#include "sim/engine/reduction.hpp"
#include "sim/particles/state.hpp"

namespace biotope::particles {

/// Sequences are read, and compared, this far. It also ends a walk round a ring.
inline constexpr uint32_t kLongestSequence = 1024;

struct Strands {
  uint32_t backbone = 0;
  /// The id of the template's first atom: its own in a founder, and kNoAtom if it starts no strand.
  /// Null in a scene without a backbone.
  uint32_t* parent = nullptr;
  uint32_t* born_at = nullptr;  ///< The step's low 32 bits.

  [[nodiscard]] BIOTOPE_HD bool starts_at(Index i) const {
    return parent != nullptr && parent[i] != kNoAtom;
  }
};

/// A place on a backbone, and the way along it. At a branch it takes the first slot.
struct StrandWalk {
  const Topology& topology;
  uint32_t backbone;
  Index at;
  Index from = kNoAtom;

  [[nodiscard]] BIOTOPE_HD bool has_ended() const { return at == kNoAtom; }

  BIOTOPE_HD void step() {
    Index next = kNoAtom;
    for (uint32_t slot = topology.slots; slot-- > 0;) {
      const Index j = topology.link[slot][at];
      if (j != kNoAtom && j != from && topology.bond_type[slot][at] == backbone) next = j;
    }
    from = at;
    at = next;
  }
};

BIOTOPE_HD bool have_one_sequence(const State& state, uint32_t backbone, Index i, Index j) {
  StrandWalk one{state.topology, backbone, i};
  StrandWalk other{state.topology, backbone, j};
  for (uint32_t k = 0; k < kLongestSequence; ++k, one.step(), other.step()) {
    if (one.has_ended() || other.has_ended()) return one.has_ended() == other.has_ended();
    if (state.species[one.at] != state.species[other.at]) return false;
  }
  return true;
}

struct StrandAt {
  Strands strands;

  BIOTOPE_HD Sums<uint32_t, 1> operator()(Index i) const {
    return {{strands.starts_at(i) ? 1U : 0U}};
  }
};

/// Lists the species along the backbone that holds `row`, from its start if it has one, and then
/// kNoAtom.
struct ReadSequence {
  State state;
  Strands strands;
  Index row;
  uint32_t* codes;

  BIOTOPE_HD void operator()(Index /*only*/) const {
    const Index end = end_from(row);
    const Index other_end = end_from(end);
    StrandWalk walk{state.topology, strands.backbone,
                    strands.starts_at(other_end) ? other_end : end};
    uint32_t length = 0;
    for (; length < kLongestSequence && !walk.has_ended(); walk.step())
      codes[length++] = state.species[walk.at];
    codes[length] = kNoAtom;
  }

 private:
  [[nodiscard]] BIOTOPE_HD Index end_from(Index first) const {
    StrandWalk walk{state.topology, strands.backbone, first};
    for (uint32_t k = 0; k < kLongestSequence && !walk.has_ended(); ++k) walk.step();
    return walk.from;
  }
};

}  // namespace biotope::particles
