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

/// For each cell, a linked list of the places whose items have moved into it since the last sort.
/// Links are numbered from 1.
struct OverflowLists {
  struct alignas(8) Link {
    Index place;
    Index next;
  };

  Index* heads = nullptr;
  Link* links = nullptr;
  Index* used = nullptr;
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
  OverflowLists overflow;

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

  [[nodiscard]] BIOTOPE_HD Index count_within(Vec2 centre, float radius) const {
    Index count = 0;
    for_each_near(centre, radius, [&](Index place) {
      const Vec2 offset = sites.position(place) - centre;
      count += offset.x * offset.x + offset.y * offset.y <= radius * radius ? 1 : 0;
    });
    return count;
  }

  /// Moves an item, perhaps to or from nowhere. Nothing may be looked up until `PlaneHash::update`,
  /// but see `PlaneHash::add_overflow_lists`.
  BIOTOPE_HD void move(Index place, Vec2 position) const {
    sites.x[place] = position.x;
    sites.y[place] = position.y;
#ifdef __CUDA_ARCH__
    if (overflow.heads == nullptr || position.x == kNowhere) return;
    const Index link = atomicAdd(overflow.used, 1U) + 1;
    overflow.links[link] = {place, atomicExch(overflow.heads + bucket(position), link)};
#else
    moved[place] = 1;
#endif
  }
};

struct Resorting {
  static constexpr uint32_t kGroup = 1024;

  PlaneView& plane;
  Sites& spare;
  uint32_t* scratch[2];  ///< Each has a word for every item.
  Index*& tallies;       ///< A word for every bucket and one more, and then for each group of them.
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

/// A GPU's counting sort of one hash. `source(index)` gives an item and its position.
template <class Source>
struct CellSort {
  Resorting resorting;
  Source source;
};

struct Site {
  Vec2 position{};
  Index item = kNoIndex;  ///< By default it takes no part in the sort.
};

struct AsMoved {
  Sites sites;

  BIOTOPE_HD Site operator()(Index place) const {
    return {sites.position(place), sites.item[place]};
  }
};

/// The absent items from `end` on can keep their places, since the others need no more than they
/// had.
struct AsMovedBefore {
  AsMoved moved;
  const Index* end;

  BIOTOPE_HD Site operator()(Index place) const { return place < *end ? moved(place) : Site{}; }
};

/// Only those that are present.
template <class Locate>
struct ByItem {
  Locate locate;

  BIOTOPE_HD Site operator()(Index item) const {
    const Vec2 position = locate(item);
    return {position, position.x == kNowhere ? kNoIndex : item};
  }
};

/// In the order of the last sort, so that the lanes of a warp mostly share their cells.
template <class Locate>
struct ByPlace {
  Locate locate;
  const Index* items;

  BIOTOPE_HD Site operator()(Index place) const { return {locate(items[place]), items[place]}; }
};

class PlaneHash {
 public:
  /// The items a cell at which searches for the nearest item are quickest.
  static constexpr float kItemsPerCell = 2.5F;

  /// Covers 0 to `size`, in about `cells` square cells. Items outside are found, only more slowly.
  PlaneHash(Device& device, Index capacity, Vec2 size, float cells);

  /// On a GPU: lets `SearchTarget::nearest` find items that have moved, with no update in between,
  /// for up to `moves` moves of items that were present.
  void add_overflow_lists(size_t moves);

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
      sort_into_ordered_cells(backend, sort_from(ByPlace<Locate>{locate, view_.sites.item}));
    }
  }

  /// Follows the moves made through the view, which must be fetched again. On a GPU the order
  /// within a cell is then arbitrary: no result may depend on it, or on an item's place.
  template <class Backend>
  void update(Backend& backend) {
    resort(backend, resorting());
  }

  /// Updates this hash, whose places from `*end` on are absent and unmoved, and builds another, in
  /// which the order within a cell may be arbitrary too, and absent items may have no place. On a
  /// GPU they share their launches.
  template <class Backend, class Locate>
  void update_and_build(Backend& backend, const Index* end, PlaneHash& other,
                        const Locate& locate) {
    if constexpr (Backend::kOnHost) {
      update(backend);
      other.build(backend, locate);
    } else {
      sort_into_cells(backend, sort_from(AsMovedBefore{{view_.sites}, end}),
                      other.sort_from(ByItem<Locate>{locate}));
    }
  }

  [[nodiscard]] const PlaneView& view() const { return view_; }

 private:
  Resorting resorting() {
    return {view_, spare_, {keys_.data(), sorted_keys_.data()}, spare_starts_};
  }

  template <class Source>
  CellSort<Source> sort_from(const Source& source) {
    return {resorting(), source};
  }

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
  Buffer<Index> overflow_heads_;
  Buffer<OverflowLists::Link> overflow_links_;
};

}  // namespace biotope
