// A thread is a point, and a warp a group. Its lanes read each cell and each source from one
// address, which is a broadcast, and never diverge.
#include "cuda/backend.cuh"
#include "sim/particles/tree/walk.hpp"

namespace biotope::particles {
namespace {

/// Small, since walks differ in length, and a block holds its room until its last warp ends.
constexpr uint32_t kWalkBlock = 64;

struct WholeWarp {
  __device__ __forceinline__ static bool any(bool own) { return __any_sync(kWholeWarp, own) != 0; }
};

template <bool kPotential>
__global__ void __launch_bounds__(kWalkBlock)
    tree_walk_kernel(const __grid_constant__ TreeWalk walk, Index first_group, Index end_group) {
  static_assert(kTreeGroup == kWarp);
  const Index group = first_group + thread_index() / kWarp;
  if (group >= end_group) return;
  const Index first = group * walk.group_stride * kTreeGroup;
  const Index lane = threadIdx.x % kWarp;
  const Point own = walk.points[min(first + lane, walk.count - 1)];
  const float charges[] = {own.w};
  TreeTargets<float, kPotential> parts[] = {{{own.x, own.y, own.z}, static_cast<float>(lane)}};
  walk_group<WholeWarp>(walk, first, charges, parts);
  if (first + lane >= walk.count) return;
  const float(&field)[3] = parts[0].field;
  walk.fields[first + lane] = Point{field[0], field[1], field[2], parts[0].potential};
}

}  // namespace

void walk_tree(CudaBackend& backend, const TreeWalk& walk, Index groups_at_once) {
  // Each launch waits for its longest walk, so a larger card takes fewer and larger ones.
  const Index small_cards = max(backend.multiprocessors() / 16, Index{1});
  const Index launches = divide_up(walk.groups(), groups_at_once * small_cards);
  const Index each = divide_up(walk.groups(), launches);
  for (Index first = 0; first < walk.groups(); first += each) {
    const Index end = min(first + each, walk.groups());
    backend.launch("tree walk",
                   walk.with_potential ? tree_walk_kernel<true> : tree_walk_kernel<false>,
                   (end - first) * kWarp, kWalkBlock, walk, first, end);
  }
}

}  // namespace biotope::particles
