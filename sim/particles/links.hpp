// Keeps each bond's rows true while atoms are sorted, added and taken away.
#pragma once

#include "sim/particles/state.hpp"

namespace biotope::particles {

struct InvertOrder {
  const Index* order;
  Index* moved_to;

  BIOTOPE_HD void operator()(Index k) const { moved_to[order[k]] = k; }
};

struct FollowMoves {
  Topology topology;
  const Index* moved_to;

  BIOTOPE_HD void operator()(Index i) const {
    for (uint32_t slot = 0; slot < topology.slots; ++slot) {
      Index& link = topology.link[slot][i];
      if (link != kNoAtom) link = moved_to[link];
    }
  }
};

/// Finds each partner by its id. A bond whose other end is gone goes too.
struct FindPartners {
  Topology topology;
  const uint32_t* sorted_ids;
  const Index* rows;
  Index count;

  BIOTOPE_HD void operator()(Index i) const {
    for (uint32_t slot = 0; slot < topology.slots; ++slot) {
      const uint32_t id = topology.partner[slot][i];
      Index low = 0;
      for (Index high = count; high - low > 1;) {
        const Index middle = low + (high - low) / 2;
        (sorted_ids[middle] <= id ? low : high) = middle;
      }
      if (sorted_ids[low] == id) {
        topology.link[slot][i] = rows[low];
      } else {
        topology.detach(i, slot);
      }
    }
  }
};

/// Each bond moves charge toward the end that pulls harder. Pulls are multiples of a power of two,
/// so what one end gains the other loses exactly.
struct ShareCharge {
  State state;

  BIOTOPE_HD void operator()(Index i) const {
    const float pull = state.element(i).pull;
    float gained = 0;
    state.topology.for_each_within(Exclusion::kBonds, i,
                                   [&](Index j) { gained += state.element(j).pull - pull; });
    state.charge[i] = state.formal_charge[i] + gained;
  }
};

}  // namespace biotope::particles
