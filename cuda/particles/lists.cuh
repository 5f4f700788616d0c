// The GPU's neighbour lists. Each thread lists all the neighbours of its particle, so it sums its
// own force and nothing is shared. A warp's lists lie side by side in a slice, an entry from each
// lane in each row, and short lists are padded with the particle itself, whose force on itself is
// zero.
#pragma once

#include "cuda/backend.cuh"
#include "sim/engine/spatial_hash.hpp"
#include "sim/particles/pair_engine.hpp"

namespace biotope::particles {

/// The force kernel takes this many rows at a time.
inline constexpr uint32_t kRowsAtOnce = 4;

inline constexpr uint32_t kEveryAxis = 0b111;

struct alignas(8) Slice {
  uint32_t first_row;
  uint32_t rows;
};

/// What a thread works on.
struct Assignment {
  Index particle;
  bool active;  ///< If not, it pads the last warp: it joins in shuffles, but writes nothing.
  bool shared;  ///< Whether the whole warp works on this one particle.
};

/// One thread each for most particles. A few that reach far, and are sorted last, get a warp each,
/// or every launch would wait for their long lists.
struct ThreadMap {
  Index count;
  Index singles;

  [[nodiscard]] BIOTOPE_HD Index threads() const {
    return round_up(singles, kWarp) + (count - singles) * kWarp;
  }

  [[nodiscard]] BIOTOPE_HD Assignment assignment(Index thread) const {
    const Index single_threads = round_up(singles, kWarp);
    if (thread < single_threads) return {min(thread, singles - 1), thread < singles, false};
    return {singles + (thread - single_threads) / kWarp, true, true};
  }
};

struct Lists {
  ThreadMap thread_map;
  Slice* slices;
  Index* entries;
  uint32_t room;  ///< In rows.

  [[nodiscard]] BIOTOPE_HD Index* column(Slice slice, Index thread) const {
    return entries + size_t{slice.first_row} * kWarp + thread % kWarp;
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
