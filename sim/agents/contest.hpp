// One item goes to one agent, however many reach for it.
#pragma once

#include "sim/agents/nearest.hpp"
#include "sim/engine/atomics.hpp"
#include "sim/engine/passes.hpp"

namespace biotope {

struct Bids {
  static constexpr uint64_t kNone = ~uint64_t{0};

  const Neighbour* nearest;
  uint64_t* lowest;

  BIOTOPE_HD void fetch(Index slot) const { prefetch(nearest + slot); }
  BIOTOPE_HD void fetch_further(Index slot) const { prefetch(standing(slot)); }

  [[nodiscard]] BIOTOPE_HD uint64_t* standing(Index slot) const {
    return lowest + nearest[slot].place;
  }

  [[nodiscard]] BIOTOPE_HD uint64_t bid(Index slot) const {
    return uint64_t{bits_of(nearest[slot].distance_squared)} << 32 | slot;
  }
};

struct PlaceBid : Bids {
  BIOTOPE_HD void operator()(Index slot) const { atomic_min(standing(slot), bid(slot)); }
};

/// The winner clears its bid for the next step. A loser has lost whether it looks before or after.
template <class Win>
struct AwardBid : Bids {
  static constexpr Index kGrain = 1024;

  uint8_t* reaching;
  Win win;

  BIOTOPE_HD void fetch_further(Index slot) const {
    prefetch(standing(slot));
    if constexpr (requires { &Win::fetch; }) win.fetch(slot, nearest[slot].place);
  }

  BIOTOPE_HD void operator()(Index slot) const {
    reaching[slot] = 0;
    if (atomic_load(standing(slot)) != bid(slot)) return;
    atomic_store(standing(slot), kNone);
    win(slot, nearest[slot].place);
  }
};

class Contest {
 public:
  Contest(Device& device, Index agents, Index items)
      : reaching_(device, agents), lowest_(device, items) {
    lowest_.fill_bytes(0xFF);
  }

  /// A flag for each agent, for the world to set. The awards clear them.
  [[nodiscard]] uint8_t* reaching() const { return reaching_.flags(); }

  /// Call once the flags are set. In this pass, each agent that is reaching bids for the item that
  /// it has sighted.
  template <class Backend>
  [[nodiscard]] EachFlagged<PlaceBid> bids(Backend& backend, const Neighbour* nearest) {
    if constexpr (Backend::kOnHost) {
      const Device::ProfileScope stage(backend, "eat");
      reaching_.gather(backend);
    }
    return reaching_.each("eat", PlaceBid{{nearest, lowest_.data()}});
  }

  /// The pass after that. The nearest bidder wins, or at equal distances the lowest slot, and
  /// `win(slot, place)` is called for it.
  template <class Win>
  [[nodiscard]] EachFlagged<AwardBid<Win>> awards(const Neighbour* nearest, const Win& win) const {
    return reaching_.each("eat", AwardBid<Win>{{nearest, lowest_.data()}, reaching(), win});
  }

 private:
  Flagged reaching_;
  Buffer<uint64_t> lowest_;
};

}  // namespace biotope
