// An octree over sorted Morton keys, built on the device with no allocation or read-back. Each
// particle lists the cells that begin with it, so a scan lays them out in depth-first order.
//
// A leaf is the largest run of keys with a common prefix that holds kLeafSize particles or fewer,
// so sparse siblings merge in twos and fours. Equal keys make one leaf, however many. A cell with
// one child is left out.
#pragma once

#include "sim/engine/spatial_hash.hpp"
#include "sim/particles/state.hpp"
#include "sim/particles/tree/morton.hpp"

namespace biotope::particles {

inline constexpr Index kLeafSize = 16;

/// A cell's first child follows it, and a leaf is one whose `next` follows it.
struct alignas(8) CellLinks {
  Index next;   ///< The first cell that is not inside this one.
  Index first;  ///< Its first point. Its points end at the first of `next`.
};

struct OctreeView {
  MortonCode code;
  Index count;
  Index* order;    ///< The particle that each point is.
  Point* points;   ///< In the order of their keys, with the charge as w.
  uint64_t* keys;  ///< Sorted.
  Index* cell_count;
  CellLinks* links;  ///< With one more, whose `first` is `count`.

  /// The end of the keys from i on that differ from key i only in the low `free_bits`.
  [[nodiscard]] BIOTOPE_HD Index end_of_cell(Index i, int free_bits) const {
    const uint64_t prefix = keys[i] >> free_bits;
    Index step = 1;
    for (; step < count - i && keys[i + step] >> free_bits == prefix; step *= 2) i += step;
    for (step /= 2; step > 0; step /= 2) {
      if (step < count - i && keys[i + step] >> free_bits == prefix) i += step;
    }
    return i + 1;
  }

  /// Calls `visit(end)` for each cell that begins with point i, from the largest down.
  template <class Visit>
  BIOTOPE_HD void for_each_cell_from(Index i, const Visit& visit) const {
    if (i > 0 && keys[i - 1] == keys[i]) return;
    int free_bits = i == 0 ? MortonCode::kBits : highest_difference(keys[i - 1], keys[i]);
    Index end = end_of_cell(i, free_bits);
    const bool splits_here =
        end > kLeafSize && (keys[end - kLeafSize - 1] ^ keys[i]) >> free_bits <= 1;
    if (i > 0 && !splits_here) return;
    while (end - i > kLeafSize && keys[i] != keys[end - 1]) {
      const int split = highest_difference(keys[i], keys[end - 1]);
      if (split / 3 != free_bits / 3) visit(end);
      free_bits = split;
      end = end_of_cell(i, free_bits);
    }
    visit(end);
  }
};

struct SplitKeys {
  State state;
  MortonCode code;
  uint32_t* low;
  uint32_t* high;

  BIOTOPE_HD void operator()(Index i) const {
    const uint64_t key = code.key_of(state.at(state.probe, i));
    low[i] = static_cast<uint32_t>(key);
    high[i] = static_cast<uint32_t>(key >> 32);
  }
};

struct GatherWords {
  const uint32_t* from;
  const Index* order;
  uint32_t* to;

  BIOTOPE_HD void operator()(Index k) const { to[k] = from[order[k]]; }
};

struct GatherPoints {
  State state;
  OctreeView tree;
  const Index* by_low;
  const Index* by_high;

  BIOTOPE_HD void operator()(Index k) const {
    const Index i = tree.order[k] = by_low[by_high[k]];
    const Vec3 at = state.at(state.probe, i);
    tree.points[k] = Point{at.x, at.y, at.z, state.charge[i]};
    tree.keys[k] = tree.code.key_of(at);
  }
};

/// For one more than the points, so that the scan ends with the total.
struct CountCells {
  OctreeView tree;
  uint32_t* counts;

  BIOTOPE_HD void operator()(Index i) const {
    uint32_t cells = 0;
    if (i < tree.count) tree.for_each_cell_from(i, [&](Index /*end*/) { ++cells; });
    counts[i] = cells;
  }
};

struct LinkCells {
  OctreeView tree;
  const Index* cells_before;

  BIOTOPE_HD void operator()(Index i) const {
    Index cell = cells_before[i];
    if (i == tree.count) {
      tree.links[cell] = CellLinks{cell, i};
    } else if (cells_before[i + 1] > cell) {
      tree.for_each_cell_from(
          i, [&](Index end) { tree.links[cell++] = CellLinks{cells_before[end], i}; });
    }
  }
};

class Octree {
 public:
  /// A split into two leaves takes over kLeafSize points, and lies under 21 levels at most.
  static Index most_cells(Index count) { return count + count / 6 + 32; }

  Octree(Device& device, const State& state)
      : count_(state.count),
        words_(device, 5 * plane_size()),
        points_(device, count_),
        keys_(device, count_),
        links_(device, most_cells(count_) + 1) {
    for (int axis = 0; axis < state.box.dimensions; ++axis)
      code_.centre[axis] = state.box.length[axis] / 2;
  }

  [[nodiscard]] OctreeView view() const {
    return {code_,        count_, words(0), points_.data(), keys_.data(), words(2) + count_,
            links_.data()};
  }

  /// Over the probes. The back ends sort 32 bits at a time, so the low half goes first.
  template <class Backend>
  void build(Backend& backend, const State& state) {
    const Device::ProfileScope stage(backend, "tree build");
    uint32_t* high = words(0);
    uint32_t* half = words(1);
    uint32_t* sorted = words(2);
    Index* by_low = words(3);
    Index* by_high = words(4);
    backend.for_each("keys", count_, SplitKeys{state, code_, half, high});
    backend.sort(half, sorted, by_low, count_, 32);
    backend.for_each("keys", count_, GatherWords{high, by_low, half});
    backend.sort(half, sorted, by_high, count_, MortonCode::kBits - 32);
    backend.for_each("keys", count_, GatherPoints{state, view(), by_low, by_high});

    backend.for_each("cells", count_ + 1, CountCells{view(), words(1)});
    backend.exclusive_scan(words(1), words(2), count_ + 1);
    backend.for_each("cells", count_ + 1, LinkCells{view(), words(2)});
  }

 private:
  [[nodiscard]] size_t plane_size() const { return round_up<size_t>(count_ + 1, 32); }
  [[nodiscard]] uint32_t* words(size_t plane) const { return words_.data() + plane * plane_size(); }

  Index count_;
  MortonCode code_{Vec3(0)};
  Buffer<uint32_t> words_;
  Buffer<Point> points_;
  Buffer<uint64_t> keys_;
  Buffer<CellLinks> links_;
};

}  // namespace biotope::particles
