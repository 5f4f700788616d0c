// A spatial hash for a bounded plane. Unlike `SpatialHash` it keeps x and y apart, so that a vector
// can test a whole run of cells at once, and it can follow a few moves without sorting everything.
#pragma once

#include <bit>
#include <limits>

#include "sim/engine/hash_grid.hpp"
#include "sim/engine/passes.hpp"

namespace biotope {

/// The coordinates of an item that is absent.
inline constexpr float kNowhere = std::numeric_limits<float>::infinity();

/// Items by their place in the order of the cells, absent items last.
struct Sites {
  /// A vector may be loaded from any place.
  static constexpr Index kPadding = 16;

  float* x = nullptr;
  float* y = nullptr;
  Index* item = nullptr;

  [[nodiscard]] BIOTOPE_HD Vec2 position(Index place) const { return {x[place], y[place]}; }

  BIOTOPE_HD void put(Index place, Vec2 position, Index which) const {
    x[place] = position.x;
    y[place] = position.y;
    item[place] = which;
  }
};

struct PlaneView {
  /// This many starts may be loaded from any bucket.
  static constexpr Index kStartsPadding = 32;

  HashAxis x;
  HashAxis y;
  uint32_t buckets;
  Index capacity;
  Index* starts;
  Sites sites;
  uint8_t* moved;

  /// How many items are present. They have the first places.
  [[nodiscard]] BIOTOPE_HD Index present() const { return starts[buckets]; }

  [[nodiscard]] BIOTOPE_HD uint32_t bucket(int column, int row) const {
    return static_cast<uint32_t>(column + row * (x.highest + 1));
  }

  [[nodiscard]] BIOTOPE_HD uint32_t bucket(Vec2 position) const {
    const uint32_t cell = bucket(x.cell_of(position.x), y.cell_of(position.y));
    return position.x == kNowhere ? buckets : cell;
  }

  /// With a margin for the rounding of a difference of positions.
  BIOTOPE_HD static float widened(float reach) { return reach * (1 + 0x1p-20F); }

  /// Calls `visit(place)` for every item that is within `reach` of `centre` along both axes, and
  /// for some that are further.
  template <class Visit>
  BIOTOPE_HD void for_each_near(Vec2 centre, float reach, Visit&& visit) const {
    reach = widened(reach);
    const int left = x.cell_of(centre.x - reach);
    const int right = x.cell_of(centre.x + reach);
    const int top = y.cell_of(centre.y + reach);
    for (int row = y.cell_of(centre.y - reach); row <= top; ++row) {
      const Index end = starts[bucket(right, row) + 1];
      for (Index place = starts[bucket(left, row)]; place < end; ++place) visit(place);
    }
  }

  /// Moves an item, perhaps to or from nowhere. Nothing may be looked up until `PlaneHash::update`.
  BIOTOPE_HD void move(Index place, Vec2 position) const {
    sites.x[place] = position.x;
    sites.y[place] = position.y;
    moved[place] = 1;
  }
};

struct Resorting {
  PlaneView& plane;
  Sites& spare;
  uint32_t* scratch[2];  ///< Each has a word for every item.
  Index*& tallies;       ///< A word for every bucket, and one more.
};

/// Puts the moved items in their cells, and on a CPU keeps each cell in rising
/// order. It may swap the sites with the spare ones, and the starts with the tallies. Those and the
/// flags of the moved, all zero at first, are its own from call to call.
void resort(CpuBackend& backend, const Resorting& resorting);
void resort(CudaBackend& backend, const Resorting& resorting);

template <class Locate>
struct FindCell {
  Locate locate;
  PlaneView plane;
  uint32_t* buckets;

  BIOTOPE_HD void operator()(Index item) const { buckets[item] = plane.bucket(locate(item)); }
};

template <class Locate>
struct GatherSite {
  Locate locate;
  Sites sites;

  BIOTOPE_HD void operator()(Index place) const {
    const Vec2 position = locate(sites.item[place]);
    sites.x[place] = position.x;
    sites.y[place] = position.y;
  }
};

struct SiteAt {
  Sites sites;

  BIOTOPE_HD Vec2 operator()(Index place) const { return sites.position(place); }
};

struct FlagStray {
  PlaneView plane;
  const uint32_t* buckets;

  BIOTOPE_HD void operator()(Index place) const {
    const uint32_t bucket = buckets[place];
    const Index first = plane.starts[bucket];
    const Index end = bucket == plane.buckets ? plane.capacity : plane.starts[bucket + 1];
    plane.moved[place] = place - first < end - first ? 0 : 1;
  }
};

class PlaneHash {
 public:
  /// The items a cell at which searches for the nearest item are quickest.
  static constexpr float kItemsPerCell = 2.5F;

  /// Whether it is ever updated or refreshed, or only built afresh.
  enum class Upkeep : bool { kRebuilt, kUpdated };

  /// Covers 0 to `size`, in about `cells` square cells. Items outside are found, only more slowly.
  PlaneHash(Device& device, Index capacity, Vec2 size, float cells,
            Upkeep upkeep = Upkeep::kRebuilt);

  /// `locate(item)` is a position, or kNowhere twice. Within a cell, items are in rising order.
  template <class Backend, class Locate>
  void build(Backend& backend, const Locate& locate) {
    const Device::ProfileScope stage(backend, "hash");
    const Index count = view_.capacity;
    backend.for_each("hash", count, FindCell<Locate>{locate, view_, keys_.data()});
    backend.sort(keys_.data(), sorted_keys_.data(), view_.sites.item, count,
                 static_cast<int>(std::bit_width(view_.buckets)));
    backend.bucket_starts(sorted_keys_.data(), count, view_.starts, view_.buckets);
    backend.for_each("hash", count, GatherSite<Locate>{locate, view_.sites});
  }

  /// As `build`, which must have been called once, for items that mostly stay in their cells. The
  /// view must be fetched again.
  template <class Backend, class Locate>
  void refresh(Backend& backend, const Locate& locate) {
    if constexpr (Backend::kOnHost) {
      const Device::ProfileScope stage(backend, "hash");
      for_each_in_turn(backend, "hash", view_.capacity, GatherSite<Locate>{locate, view_.sites},
                       FindCell<SiteAt>{{view_.sites}, view_, keys_.data()},
                       FlagStray{view_, keys_.data()});
      update(backend);
    } else {
      build(backend, locate);
    }
  }

  /// Follows the moves made through the view, which must be fetched again. On a GPU the order
  /// within a cell is then arbitrary: no result may depend on it, or on an item's place.
  template <class Backend>
  void update(Backend& backend) {
    resort(backend, {view_, spare_, {keys_.data(), sorted_keys_.data()}, spare_starts_});
  }

  [[nodiscard]] const PlaneView& view() const { return view_; }

 private:
  PlaneView view_;
  Sites spare_;
  Index* spare_starts_ = nullptr;
  Buffer<float> coordinates_;
  Buffer<Index> items_;
  Buffer<Index> starts_;
  Buffer<uint32_t> keys_;
  Buffer<uint32_t> sorted_keys_;
  Buffer<uint8_t> moved_;
  Buffer<Index> tallies_;
};

}  // namespace biotope
