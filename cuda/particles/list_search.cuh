// Fills the lists from the spatial hash.
#pragma once

#include "cuda/particles/lists.cuh"
#include "sim/particles/grids.hpp"

namespace biotope::particles {

template <int kDimensions, class Pairs, bool kExcludes>
struct ListSearch {
  State state;
  Gate gate;
  Pairs pairs;
  Margin margin;
  HashView hash;
  Lists lists;
  uint32_t levels;
  Traits<float> most[ReachLevels::kMost];  ///< Of each level.

  /// Writes the first `rows` neighbours down `column`, and returns how many there are in all.
  __device__ uint32_t find(Seat seat, Index* column, uint32_t rows) const {
    if (!seat.taken) return 0;
    const Index i = seat.particle;
    const Point own = hash.points[i];
    const Traits<float> ours = state.reach_traits(i);
    uint32_t found = 0;
    const auto consider = [&](Index j, Point other, Vec3 apart) {
      float r2 = mul_add(apart.y, apart.y, apart.x * apart.x);
      if (kDimensions == 3) r2 = mul_add(apart.z, apart.z, r2);
      const Traits<float> theirs{other.w, Pairs::kMixed ? state.extent[j] : 0};
      bool close = r2 <= margin.limit2(pairs.reach(ours, theirs)) && j != i;
      if (kExcludes && close) close = !state.topology.is_within(state.topology.exclusion, i, j);
      if (close && found < rows) column[size_t{found} * kWarp] = j;
      found += close ? 1 : 0;
    };
    // The lanes of a warp that shares one particle take the points in turn.
    const Index turn = seat.shared ? threadIdx.x % kWarp : 0;
    const Index stride = seat.shared ? kWarp : 1;
    const Vec3 sides(state.box.length[0], state.box.length[1], state.box.length[2]);
    const auto point = [&](Index j) {
      return __builtin_bit_cast(Point, __ldg(reinterpret_cast<const float4*>(hash.points) + j));
    };
    for (uint32_t level = 0; level < levels; ++level) {
      const HashGrid grid = hash.grids[level];
      const float limit = sqrtf(margin.limit2(pairs.reach(ours, most[level])));
      hash.for_each_run(grid, own.position(), limit, [&](const Run& run) {
        if (run.placed && !run.shared && !seat.shared) {
          const Vec3 from = own.position() - Vec3(run.laps) * sides;
#pragma unroll 2
          for (Index j = run.begin; j < run.end; ++j) {
            const Point other = point(j);
            consider(j, other, from - other.position());
          }
          return;
        }
#pragma unroll 1
        for (Index j = run.begin + turn; j < run.end; j += stride) {
          const Point other = point(j);
          if (run.holds(grid, other))
            consider(j, other, state.box.between(other.position(), own.position()));
        }
      });
    }
    return found;
  }
};

/// A warp claims a little more than its slice took last time, and searches again if that proves too
/// little. Where a slice lies depends on the order of arrival, but nothing else does.
template <class Search>
__global__ void __launch_bounds__(kBlock) list_kernel(const __grid_constant__ Search search) {
  constexpr uint32_t kSpareRows = 2 * kRowsAtOnce;
  const Lists& lists = search.lists;
  const Index thread = thread_index();
  if (thread >= lists.seating.threads() || search.gate.closed()) return;
  const Seat seat = lists.seating.seat(thread);
  const bool leader = thread % kWarp == 0;

  uint32_t claimed = lists.slices[thread / kWarp].rows;
  claimed += claimed > 0 ? kSpareRows : 0;
  for (;;) {
    CudaWord<uint64_t> first = 0;
    auto* used = reinterpret_cast<CudaWord<uint64_t>*>(&search.gate.progress->list_room);
    if (leader) first = atomicAdd(used, claimed);
    first = __shfl_sync(kWholeWarp, first, 0);
    const bool fits = first + claimed <= lists.room;
    Slice slice{fits ? static_cast<uint32_t>(first) : 0, 0};
    Index* column = lists.column(slice, thread);
    const uint32_t found = search.find(seat, column, fits ? claimed : 0);

    slice.rows = round_up(found, kRowsAtOnce);
    for (uint32_t lanes = kWarp / 2; lanes > 0; lanes /= 2) {
      slice.rows = greater(slice.rows, __shfl_xor_sync(kWholeWarp, slice.rows, lanes));
    }
    if (slice.rows > claimed) {
      claimed = slice.rows;
      continue;
    }
    for (size_t row = found; fits && row < slice.rows; ++row) column[row * kWarp] = seat.particle;
    if (leader) lists.slices[thread / kWarp] = slice;
    return;
  }
}

/// Ends a build: halts if the lists did not fit, and lays out the probes for either parity.
template <int kDimensions>
struct PackPoints {
  State state;
  Gate gate;
  uint32_t room;
  Point* even;
  Point* odd;

  BIOTOPE_HD void operator()(Index i) const {
    if (gate.progress->list_room > room) {
      if (i == 0) gate.halt_now();
      return;
    }
    if (gate.closed()) return;
    const Vec3 probe = state.at(state.probe, i);
    even[i] = odd[i] = point_at<kDimensions>(state.box, {probe.x, probe.y, probe.z}, state.root[i]);
  }
};

}  // namespace biotope::particles
