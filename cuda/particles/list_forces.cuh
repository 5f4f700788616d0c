// The GPU's hottest kernel: a pass over the lists, with the integrator's move fused into it. It
// reads one buffer of points and writes the other, so no thread sees a neighbour that has moved on.
#pragma once

#include "cuda/particles/lists.cuh"

namespace biotope::particles {

template <int kDimensions>
BIOTOPE_HD void move_point(const IntegratorStage& stage, const PeriodicSides& sides, Index i,
                           const float (&force)[3], float root, Point* points) {
  const Moved moved = stage.move<kDimensions>(stage.phase, i, force);
  points[i] = sides.point_at<kDimensions>(moved.probe, root);
  stage.halt_check.halt_if_too_far(moved.displacement2);
}

template <int kDimensions>
struct OpenStep {
  IntegratorStage stage;
  Point* points;
  PeriodicSides sides{stage.state.box};

  BIOTOPE_HD void operator()(Index i) const {
    if (stage.halt_check.halted()) return;
    move_point<kDimensions>(stage, sides, i, {}, stage.state.root[i], points);
  }
};

template <int kDimensions, class Pairs>
struct ListPass {
  IntegratorStage stage;
  Pairs pairs;
  Traits<float> most;
  Lists lists;
  const Point* points;
  PeriodicSides sides{stage.state.box};

  [[nodiscard]] BIOTOPE_HD Traits<float> traits(Index i, Point point) const {
    return stage.state.traits<Pairs>(i, point.w);
  }

  [[nodiscard]] BIOTOPE_HD MinimumImage<kDimensions> view_from(Index i, Point own) const {
    const Traits<float> ours{own.w, Pairs::kMixed ? stage.state.extent[i] : most.diameter};
    return {sides, own, mul_add(1.00001F, pairs.reach(ours, most), sides.error)};
  }
};

/// Entries are read once, and should not push the points out of the cache.
__device__ __forceinline__ uint2 load_halves(const EntryGroup* group) {
  return __ldcs(reinterpret_cast<const uint2*>(group));
}

__device__ __forceinline__ void add_halves(uint2 words, int shift, Index (&sums)[kRowsAtOnce]) {
  sums[0] += (words.x & 0xFFFFU) << shift;
  sums[1] += words.x >> 16 << shift;
  sums[2] += (words.y & 0xFFFFU) << shift;
  sums[3] += words.y >> 16 << shift;
}

template <uint32_t kWraps, int kDimensions, class Pairs>
__device__ __forceinline__ void sum_forces(const ListPass<kDimensions, Pairs>& pass,
                                           const ListColumn& column, uint32_t rows,
                                           const MinimumImage<kDimensions>& view,
                                           Traits<float> ours, float (&force)[3]) {
  if (rows == 0) return;
  const Index base = column.offsets.base;
  const bool plain = column.wide == 0 && !column.offsets.can_wrap();
  const auto* points = reinterpret_cast<const float4*>(pass.points);
  const size_t stride = column.wide != 0 ? 2 * kWarp : kWarp;
  // Entries come from device memory, so each group is asked for a turn early.
  uint2 next = load_halves(column.groups);
#pragma unroll 1
  for (const EntryGroup* group = column.groups; rows != 0;) {
    Index neighbours[kRowsAtOnce] = {base, base, base, base};
    add_halves(next, 0, neighbours);
    group += stride;
    rows -= kRowsAtOnce;
    if (rows != 0) next = load_halves(group);
    if (!plain) {
      if (column.wide != 0) add_halves(load_halves(group - kWarp), 16, neighbours);
#pragma unroll
      for (Index& j : neighbours) j = column.offsets.wrapped(j);
    }
#pragma unroll
    for (const Index j : neighbours) {
      const auto other = __builtin_bit_cast(Point, __ldg(points + j));
      float along[3];
      const float r2 = view.template separation<kWraps>(other, along);
      const Traits<float> theirs = pass.traits(j, other);
      const float push = force_over_distance(pass.pairs.terms(ours, theirs), r2);
#pragma unroll
      for (int axis = 0; axis < kDimensions; ++axis) {
        force[axis] = mul_add(push, along[axis], force[axis]);
      }
    }
  }
}

/// Calls `visit.operator()<kWraps>()` with the axes along which any lane is near an edge, choosing
/// for `kTogether` axes at once.
template <int kTogether, int kFirst = 0, uint32_t kWraps = 0, int kDimensions, class Visit>
__device__ __forceinline__ void with_wraps(const MinimumImage<kDimensions>& view,
                                           const Visit& visit) {
  if constexpr (kFirst == kDimensions) {
    visit.template operator()<kWraps>();
  } else {
    constexpr uint32_t kThese = ((1U << kTogether) - 1) << kFirst;
    bool near_edge = false;
#pragma unroll
    for (int axis = kFirst; axis < kFirst + kTogether; ++axis) near_edge |= view.near_edge[axis];
    if (__any_sync(kWholeWarp, near_edge)) {
      with_wraps<kTogether, kFirst + kTogether, kWraps | kThese>(view, visit);
    } else {
      with_wraps<kTogether, kFirst + kTogether, kWraps>(view, visit);
    }
  }
}

/// More would leave too few registers to keep a group's loads in flight together, or would spill.
template <class Pairs>
inline constexpr int kBlocksAtOnce = 4;
template <class Coulomb>
inline constexpr int kBlocksAtOnce<SummedPairs<Coulomb, Tabulated>> = 2;

/// No warp depends on another, so the size of a block cannot change a result. With `dry_run` set,
/// the forces go to `moved` and nothing moves.
template <int kDimensions, class Pairs>
__global__ void __launch_bounds__(kBlock, kBlocksAtOnce<Pairs>)
    force_kernel(const __grid_constant__ ListPass<kDimensions, Pairs> pass, Point* moved,
                 bool dry_run) {
  const Index thread = thread_index();
  const ThreadMap& map = pass.lists.thread_map;
  if (thread >= map.threads() || pass.stage.halt_check.halted()) return;
  const Assignment assignment = map.assignment(thread);
  const Slice slice = pass.lists.slices[thread / kWarp];
  const ListColumn column = pass.lists.column(slice, thread, assignment.particle);
  const Point own = pass.points[assignment.particle];
  const Traits<float> ours = pass.traits(assignment.particle, own);
  const MinimumImage<kDimensions> view = pass.view_from(assignment.particle, own);

  float force[3] = {};
  const auto sum = [&]<uint32_t kWraps>() {
    sum_forces<kWraps>(pass, column, slice.rows, view, ours, force);
  };
  // The other laws are so long that a loop for each choice would crowd the instruction cache.
  with_wraps<Pairs::kMixed ? kDimensions : 1>(view, sum);
  for (uint32_t lanes = assignment.team / 2; lanes > 0; lanes /= 2) {
#pragma unroll
    for (int axis = 0; axis < kDimensions; ++axis) {
      force[axis] += __shfl_down_sync(kWholeWarp, force[axis], lanes);
    }
  }
  if ((thread & (assignment.team - 1)) != 0 || !assignment.active) return;
  if (dry_run) {
    moved[assignment.particle] = {force[0], force[1], force[2], 0};
    return;
  }
  add_term_force<kDimensions>(pass.stage.state, assignment.particle, force);
  move_point<kDimensions>(pass.stage, pass.sides, assignment.particle, force, own.w, moved);
}

/// Of the pairs in a thread's list whose other particle comes later.
template <int kDimensions, class Pairs>
struct EnergyOfList {
  ListPass<kDimensions, Pairs> pass;

  BIOTOPE_HD ForceTotals operator()(Index thread) const {
    const Index i = pass.lists.thread_map.assignment(thread).particle;
    const Traits<float> ours = pass.traits(i, pass.points[i]);
    const MinimumImage<kDimensions> view = pass.view_from(i, pass.points[i]);
    const Slice slice = pass.lists.slices[thread / kWarp];
    const ListColumn column = pass.lists.column(slice, thread, i);
    float energy = 0;
    float coulomb = 0;
    float virial = 0;
    uint32_t in_range = 0;
    for (uint32_t row = 0; row < slice.rows; ++row) {
      const Index j = column.at(row);
      if (j <= i) continue;
      const Point other = pass.points[j];
      float along[3];
      const float r2 = view.separation(other, along);
      const auto terms = pass.pairs.terms(ours, pass.traits(j, other));
      energy += potential(terms, r2);
      coulomb += coulomb_energy(terms, r2);
      virial += force_over_distance(terms, r2) * r2;
      in_range += r2 < terms.reach2 ? 1 : 0;
    }
    return {energy, coulomb, virial, in_range};
  }
};

}  // namespace biotope::particles
