// A group is as many SIMD vectors as hold its points.
#include "host/cpu/backend.hpp"
#include "sim/particles/tree/walk.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/cpu/particles/tree_walk.cpp"
#include <hwy/foreach_target.h>

#include "host/cpu/particles/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace biotope::particles::HWY_NAMESPACE {
namespace {

struct OneThread {
  static bool any(bool own) { return own; }
};

template <bool kPotential>
HWY_FLATTEN void walk_from(const TreeWalk& walk, Index first) {
  constexpr size_t kParts = kTreeGroup / kLanes;
  float planes[4][kTreeGroup];
  for (Index k = 0; k < kTreeGroup; ++k) {
    const Point point = walk.points[min(first + k, walk.count - 1)];
    planes[0][k] = point.x;
    planes[1][k] = point.y;
    planes[2][k] = point.z;
    planes[3][k] = point.w;
  }
  Lanes charges[kParts];
  TreeTargets<Lanes, kPotential> parts[kParts];
  for (size_t p = 0; p < kParts; ++p) {
    for (int axis = 0; axis < 3; ++axis) parts[p].at[axis] = Lanes::load(planes[axis] + p * kLanes);
    parts[p].rank = Lanes(hn::Iota(kFloats, static_cast<float>(p * kLanes)));
    charges[p] = Lanes::load(planes[3] + p * kLanes);
  }
  walk_group<OneThread>(walk, first, charges, parts);
  for (size_t p = 0; p < kParts; ++p) {
    for (int axis = 0; axis < 3; ++axis) parts[p].field[axis].store(planes[axis] + p * kLanes);
    parts[p].potential.store(planes[3] + p * kLanes);
  }
  for (Index k = 0; k < min(kTreeGroup, walk.count - first); ++k)
    walk.fields[first + k] = {planes[0][k], planes[1][k], planes[2][k], planes[3][k]};
}

}  // namespace

void walk_one_group(const TreeWalk& walk, Index group) {
  const Index first = group * walk.group_stride * kTreeGroup;
  if (walk.with_potential) return walk_from<true>(walk, first);
  walk_from<false>(walk, first);
}

}  // namespace biotope::particles::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace biotope::particles {
namespace {

HWY_EXPORT(walk_one_group);

}  // namespace

void walk_tree(CpuBackend& backend, const TreeWalk& walk, Index /*groups_at_once*/) {
  backend.for_ranges("tree walk", walk.groups(), 4, [&](Index begin, Index end) {
    for (Index group = begin; group < end; ++group)
      HWY_DYNAMIC_DISPATCH(walk_one_group)(walk, group);
  });
}

}  // namespace biotope::particles
#endif
