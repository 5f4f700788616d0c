// The GPU's neighbour lists. Each thread lists all the neighbours of its particle, so it sums its
// own force and nothing is shared. A warp's lists lie side by side in a slice, and short lists are
// padded with the particle itself, whose force on itself is zero. Particles are sorted by place, so
// an entry is a 16-bit offset from near the particle's own index. A slice with an offset that does
// not fit is wide: the high halves follow each group of low ones.
#pragma once

#include "cuda/backend.cuh"
#include "sim/engine/spatial_hash.hpp"
#include "sim/particles/pair_engine.hpp"

namespace biotope::particles {

/// A lane's entries lie together in groups of this many, which the force kernel takes in one load.
inline constexpr uint32_t kRowsAtOnce = 4;

inline constexpr uint32_t kEveryAxis = 0b111;

struct alignas(8) Slice {
  uint32_t first_row;
  uint32_t rows : 30;  ///< Entries in each list.
  uint32_t wide : 1;
  uint32_t needs_width : 1;  ///< If not, it is narrow from the next build on.

  /// The rows of 16 bits a lane that it takes.
  [[nodiscard]] BIOTOPE_HD uint64_t room() const { return uint64_t{rows} << wide; }
};

struct alignas(8) EntryGroup {
  uint16_t halves[kRowsAtOnce];
};

/// Turns indices into offsets and back. They wrap around, as the ends of a periodic box do.
struct Offsets {
  static constexpr Index kNarrow = 1 << 16;

  Index base;
  Index count;

  BIOTOPE_HD static Offsets around(Index particle, Index count) {
    const Index base = particle - kNarrow / 2;
    return {count <= kNarrow ? 0 : min(base, base + count), count};
  }

  [[nodiscard]] BIOTOPE_HD bool can_wrap() const { return base != 0 && base + kNarrow > count; }
  [[nodiscard]] BIOTOPE_HD Index of(Index j) const { return min(j - base, j - base + count); }
  [[nodiscard]] BIOTOPE_HD Index wrapped(Index sum) const { return min(sum, sum - count); }
};

/// One thread's list.
struct ListColumn {
  EntryGroup* groups;
  uint32_t wide;
  Offsets offsets;

  /// The low halves. If the slice is wide, the high ones are a warp's groups further on.
  [[nodiscard]] BIOTOPE_HD EntryGroup* group_of(uint32_t row) const {
    return groups + ((row / kRowsAtOnce * kWarp) << wide);
  }

  [[nodiscard]] BIOTOPE_HD Index at(uint32_t row) const {
    const uint16_t* low = group_of(row)->halves + row % kRowsAtOnce;
    const Index high = wide != 0 ? low[kWarp * kRowsAtOnce] : 0;
    return offsets.wrapped(offsets.base + (high << 16 | *low));
  }
};

/// Gathers entries in registers and stores them a group at a time, since the cache takes about as
/// long over two bytes as over eight. Entries past `room` are only counted.
struct ListWriter {
  ListColumn column;
  uint32_t room;
  uint32_t size = 0;
  Index bits = 0;            ///< Every bit that one of the offsets has.
  uint64_t pending[2] = {};  ///< The low and the high halves of a group that is not yet full.

  /// Appends the first `count`. The others must be 0.
  BIOTOPE_HD void push(const Index (&offsets)[kRowsAtOnce], uint32_t count) {
    bits |= offsets[0] | offsets[1] | offsets[2] | offsets[3];
    push_halves<0>(offsets, count);
    if (column.wide != 0) push_halves<1>(offsets, count);
    size += count;
  }

  /// To a whole number of groups.
  BIOTOPE_HD void pad(uint32_t rows, Index offset) {
    while (size % kRowsAtOnce != 0) push({offset}, 1);
    while (size < rows) push({offset, offset, offset, offset}, kRowsAtOnce);
  }

 private:
  template <int kHalf>
  BIOTOPE_HD void push_halves(const Index (&offsets)[kRowsAtOnce], uint32_t count) {
    const auto two = [&](int first) -> uint64_t {
      return (offsets[first] >> 16 * kHalf & 0xFFFFU) | offsets[first + 1] >> 16 * kHalf << 16;
    };
    const uint64_t halves = two(0) | two(2) << 32;
    const uint32_t held = size % kRowsAtOnce;
    pending[kHalf] |= halves << 16 * held;
    if (held + count < kRowsAtOnce) return;
    if (size < room)
      reinterpret_cast<uint64_t*>(column.group_of(size))[kHalf * kWarp] = pending[kHalf];
    pending[kHalf] = halves >> 1 >> (63 - 16 * held);
  }
};

/// What a thread works on.
struct Assignment {
  Index particle;
  bool active;    ///< If not, it pads a warp: it joins in shuffles, but writes nothing.
  uint32_t team;  ///< The lanes that share the particle, and each list some of its neighbours.
};

/// Most particles have one thread each, or a few if a small scene would leave the card idle. A few
/// that reach far, and are sorted last, get a warp each, or every launch would wait for them.
struct ThreadMap {
  Index count;
  Index ordinary;
  uint32_t split;  ///< The logarithm of an ordinary particle's threads.

  [[nodiscard]] BIOTOPE_HD Index ordinary_threads() const {
    return round_up(ordinary << split, kWarp);
  }

  [[nodiscard]] BIOTOPE_HD Index threads() const {
    return ordinary_threads() + (count - ordinary) * kWarp;
  }

  [[nodiscard]] BIOTOPE_HD Assignment assignment(Index thread) const {
    if (thread < ordinary_threads()) {
      return {min(thread >> split, ordinary - 1), thread >> split < ordinary, 1U << split};
    }
    return {ordinary + (thread - ordinary_threads()) / kWarp, true, kWarp};
  }
};

struct Lists {
  ThreadMap thread_map;
  Slice* slices;
  EntryGroup* entries;
  uint32_t room;  ///< In rows.

  [[nodiscard]] BIOTOPE_HD ListColumn column(Slice slice, Index thread, Index particle) const {
    return {entries + size_t{slice.first_row / kRowsAtOnce} * kWarp + thread % kWarp, slice.wide,
            Offsets::around(particle, thread_map.count)};
  }
};

/// The box's periodic lengths.
struct PeriodicSides {
  float side[3];  ///< 0 for an axis that does not repeat.
  float error;

  explicit PeriodicSides(const Box& box) : side{}, error(box.wrapping_error()) {
    for (int axis = 0; axis < box.dimensions; ++axis) {
      if (box.periodic(axis)) side[axis] = box.length[axis];
    }
  }

  /// A probe, wrapped into the box, with the particle's `root`.
  template <int kDimensions>
  [[nodiscard]] BIOTOPE_HD Point point_at(const float (&probe)[3], float root) const {
    float at[3] = {};
    BIOTOPE_UNROLL
    for (int axis = 0; axis < kDimensions; ++axis) {
      const float x = probe[axis];
      at[axis] = x < 0 ? x + side[axis] : (x >= side[axis] ? x - side[axis] : x);
    }
    return {at[0], at[1], at[2], root};
  }
};

/// Separations from one point to the nearest images of others. Whichever of the two is at the high
/// edge is moved down, which does not round, so a pair across an edge is as exact as any other.
template <int kDimensions>
struct MinimumImage {
  float at[3];
  float far[3];   ///< Points above this are nearer once moved down.
  float side[3];  ///< 0 for an axis that does not repeat.
  bool near_edge[3];

  BIOTOPE_HD MinimumImage(const PeriodicSides& sides, Point point, float reach)
      : at{point.x, point.y, point.z} {
    BIOTOPE_UNROLL
    for (int axis = 0; axis < kDimensions; ++axis) {
      side[axis] = sides.side[axis];
      const bool high = at[axis] >= fmaxf(side[axis] / 2, side[axis] - reach);
      near_edge[axis] = side[axis] > 0 && (high || at[axis] <= reach);
      at[axis] -= high ? side[axis] : 0;
      far[axis] = mul_add(0.5F, side[axis], at[axis]);
    }
  }

  /// `kWraps` has a bit for each axis. An axis without it must be away from its edges, and there
  /// gives the same bits.
  template <uint32_t kWraps = kEveryAxis>
  BIOTOPE_HD float separation(Point other, float (&along)[3]) const {
    const float theirs[3] = {other.x, other.y, other.z};
    float r2 = 0;
    BIOTOPE_UNROLL
    for (int axis = 0; axis < kDimensions; ++axis) {
      const float x = theirs[axis];
      const bool wraps = (kWraps >> axis & 1) != 0;
      along[axis] = at[axis] - (wraps ? mul_add(one_if_above(x, far[axis]), -side[axis], x) : x);
      r2 = axis == 0 ? along[0] * along[0] : mul_add(along[axis], along[axis], r2);
    }
    return r2;
  }

 private:
  /// One instruction, where the compiler would compare and then select.
  BIOTOPE_HD static float one_if_above(float value, float limit) {
#ifdef __CUDA_ARCH__
    asm("set.gt.f32.f32 %0, %0, %1;" : "+f"(value) : "f"(limit));
    return value;
#else
    return value > limit ? 1 : 0;
#endif
  }
};

}  // namespace biotope::particles
