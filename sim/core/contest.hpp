// One item goes to one agent, however many reach for it.
#pragma once

#include "sim/core/atomics.hpp"
#include "sim/core/nearest.hpp"

namespace biotope {

struct Bids {
  static constexpr uint64_t kNone = ~uint64_t{0};

  const Index* bidders;
  const Sighting* sightings;
  uint64_t* lowest;

  [[nodiscard]] BIOTOPE_HD uint64_t* standing(Index nth) const {
    return lowest + sightings[bidders[nth]].place;
  }

  [[nodiscard]] BIOTOPE_HD uint64_t bid(Index nth) const {
    return uint64_t{bits_of(sightings[bidders[nth]].distance_squared)} << 32 | bidders[nth];
  }
};

struct PlaceBid : Bids {
  BIOTOPE_HD void operator()(Index nth) const { atomic_min(standing(nth), bid(nth)); }
};

struct ClearBid : Bids {
  BIOTOPE_HD void operator()(Index nth) const { atomic_max(standing(nth), kNone); }
};

template <class Win>
struct AwardBid : Bids {
  Win win;

  BIOTOPE_HD void operator()(Index nth) const {
    if (*standing(nth) == bid(nth)) win(bidders[nth], sightings[bidders[nth]].place);
  }
};

class Contest {
 public:
  Contest(Device& device, Index agents, Index items)
      : bidders_(device, agents), count_(device, 1), lowest_(device, items) {
    lowest_.fill_bytes(0xFF);
  }

  /// Each agent whose `reaching` flag is set bids for the item that it has sighted. The nearest
  /// bidder wins, or at equal distances the lowest slot, and `win(slot, place)` is called for it.
  template <class Backend, class Win>
  void settle(Backend& backend, const uint8_t* reaching, const Sighting* sightings,
              const Win& win) {
    const Device::Stage stage(backend, "eat");
    const auto agents = static_cast<Index>(bidders_.size());
    const Bids bids{bidders_.data(), sightings, lowest_.data()};
    backend.select(reaching, bidders_.data(), count_.data(), agents);
    backend.for_each_counted("eat", count_.data(), agents, PlaceBid{bids});
    backend.for_each_counted("eat", count_.data(), agents, AwardBid<Win>{bids, win});
    backend.for_each_counted("eat", count_.data(), agents, ClearBid{bids});
  }

 private:
  Buffer<Index> bidders_;
  Buffer<Index> count_;
  Buffer<uint64_t> lowest_;
};

}  // namespace biotope
