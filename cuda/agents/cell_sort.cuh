// A counting sort into the cells of a plane hash, as in FLAME GPU 2: tally, scan and scatter.
#pragma once

#include "cuda/compaction.cuh"
#include "sim/agents/plane_hash.hpp"

namespace biotope {

/// What the passes of one sort share.
struct CellSortView {
  const char* stage = "hash";
  Index count;
  PlaneView plane;
  Sites spare;
  Index* numbers;  ///< Of each item, among those of its cell; kNoIndex if it is left out.
  Index* members;  ///< The items by place, before their cells are put in order.
  Index* tallies;

  explicit CellSortView(const Resorting& resorting)
      : count(resorting.plane.capacity),
        plane(resorting.plane),
        spare(resorting.spare),
        numbers(resorting.scratch[0]),
        members(resorting.scratch[1]),
        tallies(resorting.tallies) {}

  [[nodiscard]] BIOTOPE_HD Index groups() const { return plane.buckets / Resorting::kGroup + 1; }
  [[nodiscard]] BIOTOPE_HD Index* group_tallies() const { return tallies + plane.buckets + 1; }
};

/// Copies each item to the spare arrays, and numbers it within its cell.
template <class Source>
struct TallyCells : CellSortView {
  Source source;
};

template <class Source>
__device__ void run_block(const TallyCells<Source>& pass, Index block) {
  const Index index = block * kBlock + threadIdx.x;
  const Site site = index < pass.count ? pass.source(index) : Site{};
  const bool counted = site.item != kNoIndex;
  const uint32_t active = __ballot_sync(kWholeWarp, counted);
  if (!counted) {
    if (index < pass.count) pass.numbers[index] = kNoIndex;
    return;
  }
  pass.spare.put(index, site.position, site.item);
  const uint32_t bucket = pass.plane.bucket(site.position);
  tally_in_warp(active, pass.group_tallies(), bucket / Resorting::kGroup);
  pass.numbers[index] = count_in_warp(active, pass.tallies, bucket);
}

/// A block for each group of cells. The groups' own tallies tell it where to start, so that it
/// waits for no other block. It leaves the cells' tallies at zero, and their overflow lists empty.
struct ScanCells : CellSortView {
  explicit ScanCells(const Resorting& resorting) : CellSortView(resorting) {
    count = groups() * kBlock;
  }
};

__device__ inline void run_block(const ScanCells& pass, Index group) {
  Index earlier = 0;
  for (Index i = threadIdx.x; i < group; i += kBlock) earlier += pass.group_tallies()[i];
  Index start;
  sum_before(earlier, start);
  const PlaneView& plane = pass.plane;
  const Index first = group * Resorting::kGroup;
  const Index cells = min(Resorting::kGroup, plane.buckets + 1 - first);
  const auto tally = [&](Index i) { return pass.tallies + first + i; };
  scan_by_block<Resorting::kGroup / kBlock>(tally, cells, [&](Index i, Index before, Index) {
    plane.starts[first + i] = start + before;
    *tally(i) = 0;
    if (plane.overflow.heads != nullptr) plane.overflow.heads[first + i] = 0;
  });
}

template <bool kOrdered>
struct ScatterSites : CellSortView {
  using CellSortView::CellSortView;
};

template <bool kOrdered>
__device__ void run_block(const ScatterSites<kOrdered>& pass, Index block) {
  const Index index = block * kBlock + threadIdx.x;
  if (index >= pass.count) return;
#pragma unroll 1
  for (Index group = index; group < pass.groups(); group += pass.count) {
    pass.group_tallies()[group] = 0;
  }
  const Index number = pass.numbers[index];
  if (number == kNoIndex) return;
  const Vec2 position = pass.spare.position(index);
  const uint32_t bucket = pass.plane.bucket(position);
  const Index place = pass.plane.starts[bucket] + number;
  if (kOrdered && bucket != pass.plane.buckets) {
    pass.members[place] = pass.spare.item[index];
    pass.numbers[index] = bucket;
  } else {
    pass.plane.sites.put(place, position, pass.spare.item[index]);
  }
}

/// Atomics number a cell's items in any order. Each finds its true place by counting the lower
/// ones.
struct OrderSites : CellSortView {
  using CellSortView::CellSortView;
};

__device__ inline void run_block(const OrderSites& pass, Index block) {
  const Index index = block * kBlock + threadIdx.x;
  if (index >= pass.count) return;
  const Vec2 position = pass.spare.position(index);
  if (position.x == kNowhere) return;
  const Index item = pass.spare.item[index];
  const Index* cell = pass.plane.starts + pass.numbers[index];
  Index place = cell[0];
#pragma unroll 1
  for (Index other = cell[0], end = cell[1]; other < end; ++other) {
    place += pass.members[other] < item ? 1 : 0;
  }
  pass.plane.sites.put(place, position, item);
}

template <class... Sources>
void find_cell_starts(CudaBackend& backend, const CellSort<Sources>&... sorts) {
  backend.launch_fused(TallyCells<Sources>{CellSortView(sorts.resorting), sorts.source}...);
  backend.launch_fused(ScanCells(sorts.resorting)...);
}

template <class... Sources>
void sort_into_cells(CudaBackend& backend, const CellSort<Sources>&... sorts) {
  find_cell_starts(backend, sorts...);
  backend.launch_fused(ScatterSites<false>(sorts.resorting)...);
}

template <class Source>
void sort_into_ordered_cells(CudaBackend& backend, const CellSort<Source>& sort) {
  find_cell_starts(backend, sort);
  backend.launch_fused(ScatterSites<true>(sort.resorting));
  backend.launch_fused(OrderSites(sort.resorting));
}

}  // namespace biotope
