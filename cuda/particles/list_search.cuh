// Fills the lists from the spatial hash. A thread first measures up to 32 points without a branch,
// keeping a bit for each, and only then looks at the few that were close.
#pragma once

#include "cuda/particles/lists.cuh"
#include "sim/particles/grids.hpp"

namespace biotope::particles {

/// Points are read in aligned groups of this many, so the hash needs room for a whole last group.
inline constexpr Index kGroup = 4;

template <int kDimensions, class Pairs, bool kExcludes>
struct ListSearch {
  State state;
  HaltCheck halt_check;
  Pairs pairs;
  HashView hash;
  Lists lists;
  const Index* places;  ///< Of each particle in the hash. Null if they were just put in its order.
  uint32_t levels;
  Traits<float> most[ReachLevels::kMost];  ///< Of each level.
  HashGrid grids[ReachLevels::kMost];      ///< As arguments, they take no registers.

  __device__ void find(Assignment assignment, ListWriter& list) const {
    if (!assignment.active) return;
    const Index particle = assignment.particle;
    const Index i = place_of(particle);
    const Point own = point(i);
    const Traits<float> ours = state.reach_traits(particle);
    const Vec3 sides(state.box.length[0], state.box.length[1], state.box.length[2]);
    const Margin margin(state.box, halt_check.status->skin);
    for (uint32_t level = 0; level < levels; ++level) {
      const HashGrid& grid = grids[level];
      const float limit = sqrtf(margin.limit2(pairs.reach(ours, most[level])));
      hash.for_each_run(grid, own.position(), limit, [&](const PointRange& run) {
        // The highest bit of `close` is for the point `first`.
        const auto append = [&](uint32_t close, Index first, Index stride) {
          if (run.shared) {
            close = only_those(close, first, stride,
                               [&](Index j) { return run.holds(grid, point(j)); });
          }
          if (kExcludes && close != 0) close &= ~excluded(particle, first, stride);
          push_all(list, close, first, stride);
        };
        const Vec3 from = own.position() - Vec3(run.periods) * sides;
        if (run.placed && assignment.team == 1) {
          for (Index first = run.begin / kGroup * kGroup; first < run.end; first += kBits) {
            append(close_in_groups(margin, from, ours, run, first) & ~bit_of(i - first), first, 1);
          }
          return;
        }
        // The lanes of a team take the points in turn.
        const Index stride = assignment.team;
        const Index turn = threadIdx.x & (stride - 1);
        for (Index first = run.begin + turn; first < run.end; first += kBits * stride) {
          uint32_t close = 0;
          for (Index j = first, bit = kHighest; j < run.end && bit != 0; j += stride, bit >>= 1) {
            const Point other = point(j);
            const Vec3 apart = run.placed ? from - other.position()
                                          : state.box.between(other.position(), own.position());
            if (j != i && excess(margin, apart, ours, j, other) < 0) close |= bit;
          }
          append(close, first, stride);
        }
      });
    }
  }

 private:
  static constexpr Index kBits = 32;
  static constexpr uint32_t kHighest = 1U << (kBits - 1);

  [[nodiscard]] __device__ Point point(size_t j) const {
    return __builtin_bit_cast(Point, __ldg(reinterpret_cast<const float4*>(hash.points) + j));
  }

  [[nodiscard]] __device__ Index particle_at(Index place) const {
    return places != nullptr ? __ldg(hash.order + place) : place;
  }

  [[nodiscard]] __device__ Index place_of(Index particle) const {
    return places != nullptr ? __ldg(places + particle) : particle;
  }

  /// The bit of the nth point, or none if n is 32 or more.
  __device__ static uint32_t bit_of(Index n) { return __funnelshift_rc(kHighest, 0, n); }

  /// The bits of the points that are bonded too closely to `particle` to feel its pair force.
  [[nodiscard]] __device__ uint32_t excluded(Index particle, Index first, Index stride) const {
    uint32_t bits = 0;
    state.topology.for_each_within(state.topology.exclusion, particle, [&](Index other) {
      const Index after = place_of(other) - first;
      if ((after & (stride - 1)) == 0) bits |= bit_of(after >> __popc(stride - 1));
    });
    return bits;
  }

  /// A group at a time, since a warp takes as many turns as its longest lane. A group's loads all
  /// come first, to be in flight together.
  __device__ void push_all(ListWriter& list, uint32_t close, Index first, Index stride) const {
    while (close != 0) {
      const uint32_t count = min(static_cast<uint32_t>(__popc(close)), kRowsAtOnce);
      Index offsets[kRowsAtOnce];
#pragma unroll
      for (uint32_t k = 0; k < kRowsAtOnce; ++k) {
        const Index place = first + take_highest(close) * stride;
        offsets[k] = particle_at(k < count ? place : first);
      }
#pragma unroll
      for (uint32_t k = 0; k < kRowsAtOnce; ++k) {
        offsets[k] = k < count ? list.column.offsets.of(offsets[k]) : 0;
      }
      list.push(offsets, count);
    }
  }

  /// Negative for a pair that is to be listed.
  [[nodiscard]] __device__ float excess(Margin margin, Vec3 apart, Traits<float> ours, size_t j,
                                        Point other) const {
    const Traits<float> theirs{
        other.w, Pairs::kMixed ? __ldg(state.extent + particle_at(static_cast<Index>(j))) : 0};
    float sum = -margin.limit2(pairs.reach(ours, theirs));
#pragma unroll
    for (int axis = 0; axis < kDimensions; ++axis) sum = mul_add(apart[axis], apart[axis], sum);
    return sum;
  }

  /// Measures whole groups of points from `first` on, and then drops those outside the run.
  [[nodiscard]] __device__ uint32_t close_in_groups(Margin margin, Vec3 from, Traits<float> ours,
                                                    const PointRange& run, Index first) const {
    const Index count = min(run.end - first, kBits);
    const Index measured = round_up(count, kGroup);
    uint32_t close = 0;
#pragma unroll 1
    for (size_t j = first; j != size_t{first} + measured; j += kGroup) {
#pragma unroll
      for (size_t k = j; k != j + kGroup; ++k) {
        const Point other = point(k);
        close = __funnelshift_l(bits_of(excess(margin, from - other.position(), ours, k, other)),
                                close, 1);
      }
    }
    close = close >> (measured - count) << (kBits - count);
    return close & ~0U >> (max(run.begin, first) - first);
  }

  /// Clears the highest bit that is set, and returns how far down it was.
  __device__ static uint32_t take_highest(uint32_t& bits) {
    const auto place = static_cast<uint32_t>(__clz(static_cast<int>(bits)));
    bits ^= bit_of(place);
    return place;
  }

  template <class Test>
  __device__ static uint32_t only_those(uint32_t bits, Index first, Index stride,
                                        const Test& test) {
    for (uint32_t rest = bits; rest != 0;) {
      const uint32_t place = take_highest(rest);
      if (!test(first + place * stride)) bits ^= kHighest >> place;
    }
    return bits;
  }
};

/// Small, since searches differ in length, and a block holds its room until its last warp ends.
inline constexpr uint32_t kListBlock = 64;

/// A warp claims a little more than its slice took last time, and searches again if that proves too
/// little or too narrow. Where a slice lies depends on the order of arrival, but nothing else does.
template <class Search>
__global__ void __launch_bounds__(kListBlock, 8)
    list_kernel(const __grid_constant__ Search search) {
  constexpr uint32_t kSpareRows = 3 * kRowsAtOnce;
  const Lists& lists = search.lists;
  const Index thread = thread_index();
  if (thread >= lists.thread_map.threads() || search.halt_check.halted()) return;
  const Assignment assignment = lists.thread_map.assignment(thread);
  const bool leader = thread % kWarp == 0;

  Slice claimed = lists.slices[thread / kWarp];
  claimed.rows += claimed.rows > 0 ? kSpareRows + claimed.rows / 64 * kRowsAtOnce : 0;
  claimed.wide = claimed.needs_width;
  for (;;) {
    unsigned long long first = 0;
    auto* used = reinterpret_cast<unsigned long long*>(&search.halt_check.status->list_room);
    if (leader) first = atomicAdd(used, claimed.room());
    first = __shfl_sync(kWholeWarp, first, 0);
    const bool fits = first + claimed.room() <= lists.room;
    claimed.first_row = fits ? static_cast<uint32_t>(first) : 0;
    ListWriter list{lists.column(claimed, thread, assignment.particle), fits ? claimed.rows : 0U};
    search.find(assignment, list);

    uint32_t rows = round_up(list.size, kRowsAtOnce);
    for (uint32_t lanes = kWarp / 2; lanes > 0; lanes /= 2) {
      rows = max(rows, __shfl_xor_sync(kWholeWarp, rows, lanes));
    }
    claimed.needs_width = __any_sync(kWholeWarp, list.bits >= Offsets::kNarrow) ? 1 : 0;
    if (rows > claimed.rows || claimed.needs_width > claimed.wide) {
      claimed.rows = max(rows, claimed.rows);
      claimed.wide |= claimed.needs_width;
      continue;
    }
    list.pad(rows, list.column.offsets.of(assignment.particle));
    claimed.rows = rows;
    if (leader) lists.slices[thread / kWarp] = claimed;
    return;
  }
}

/// Ends a build: halts if the lists did not fit, and lays out the probes for either parity.
template <int kDimensions>
struct PackPoints {
  State state;
  HaltCheck halt_check;
  uint32_t room;
  Point* even;
  Point* odd;
  PeriodicSides sides{state.box};

  BIOTOPE_HD void operator()(Index i) const {
    if (halt_check.status->list_room > room) {
      if (i == 0) halt_check.halt_now();
      return;
    }
    if (halt_check.halted()) return;
    const Vec3 probe = state.at(state.probe, i);
    even[i] = odd[i] = sides.point_at<kDimensions>({probe.x, probe.y, probe.z}, state.root[i]);
  }
};

}  // namespace biotope::particles
