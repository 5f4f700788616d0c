#include "host/cpu/particles/box_tree.hpp"

#include "host/cpu/particles/clusters.hpp"

namespace biotope::particles {
namespace {

constexpr uint32_t kChildren = BoxNode::kChildren;
constexpr uint32_t kGroupSize = kChildren * kClusterSize;

/// Each cluster's extreme of a column. `pick` keeps its first argument if the second is NaN.
template <class Pick>
void pick_in_clusters(const float* values, float start, float* extremes, const Pick& pick) {
  BIOTOPE_INDEPENDENT
  for (size_t k = 0; k < kChildren; ++k) {
    const float* four = values + k * kClusterSize;
    extremes[k] = pick(pick(pick(pick(start, four[0]), four[1]), four[2]), four[3]);
  }
}

void fit_whole_group(const State& state, Index first, BoxNode& node) {
  const auto least = [](float a, float b) { return min(a, b); };
  const auto most = [](float a, float b) { return max(a, fabsf(b)); };
  const auto highest = [](float a, float b) { return max(a, b); };
  for (int axis = 0; axis < state.box.dimensions; ++axis) {
    pick_in_clusters(state.reference[axis] + first, INFINITY, node.low[axis], least);
    pick_in_clusters(state.reference[axis] + first, -INFINITY, node.high[axis], highest);
  }
  pick_in_clusters(state.root + first, 0, node.root, most);
  pick_in_clusters(state.extent + first, 0, node.diameter, most);
}

void fit_last_group(const State& state, Index first, BoxNode& node) {
  for (Index k = 0; first + k * kClusterSize < state.count; ++k) {
    Bounds bounds;
    const Index begin = first + k * kClusterSize;
    for (Index i = begin; i < min(begin + kClusterSize, state.count); ++i) {
      bounds.merge(Bounds::of(state, i));
    }
    node.set_child(k, bounds);
  }
}

}  // namespace

BoxTree::BoxTree(Index particles) {
  BoxNode empty{};
  for (uint32_t k = 0; k < kChildren; ++k) empty.set_child(k, {});
  levels_.emplace_back(divide_up(particles, kGroupSize), empty);
  while (levels_.size() < 2 || levels_.back().size() > 1) {
    levels_.emplace_back(divide_up<size_t>(levels_.back().size(), kChildren), empty);
  }
}

void BoxTree::fit(CpuBackend& backend, const State& state) {
  const auto groups = static_cast<Index>(levels_[0].size());
  backend.for_ranges("neighbours", groups, 4 * kChildren, [&](Index begin, Index end) {
    run_as(backend.isa(), [&] {
      for (Index group = begin; group < end; ++group) {
        const Index first = group * kGroupSize;
        if (first + kGroupSize <= state.count) {
          fit_whole_group(state, first, levels_[0][group]);
        } else {
          fit_last_group(state, first, levels_[0][group]);
        }
        pass_up(0, group);
      }
    });
  });
  for (uint32_t level = 1; level < top(); ++level) {
    for (Index index = 0; index < levels_[level].size(); ++index) pass_up(level, index);
  }
}

void BoxTree::pass_up(uint32_t level, Index index) {
  Bounds bounds;
  for (uint32_t k = 0; k < kChildren; ++k) bounds.merge(levels_[level][index].child(k));
  levels_[level + 1][index / kChildren].set_child(index % kChildren, bounds);
}

}  // namespace biotope::particles
