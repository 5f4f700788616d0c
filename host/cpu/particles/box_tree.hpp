// Boxes round runs of sorted particles: a cluster, 16 clusters, 16 times 16... Unlike a grid it has
// no empty cells, and each box knows how far its own particles reach.
#pragma once

#include <vector>

#include "host/cpu/backend.hpp"
#include "sim/particles/state.hpp"

namespace biotope::particles {

/// Round some reference positions, with the largest of their traits. It starts empty, and near
/// nothing.
struct Bounds {
  float low[3] = {INFINITY, INFINITY, INFINITY};
  float high[3] = {-INFINITY, -INFINITY, -INFINITY};
  Traits<float> most{0, 0};

  static Bounds of(const State& state, Index i) {
    const Vec3 at = state.at(state.reference, i);
    return {{at.x, at.y, at.z}, {at.x, at.y, at.z}, {fabsf(state.root[i]), state.extent[i]}};
  }

  void merge(const Bounds& other) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = min(low[axis], other.low[axis]);
      high[axis] = max(high[axis], other.high[axis]);
    }
    most = {max(most.root, other.most.root), max(most.diameter, other.most.diameter)};
  }
};

/// Sixteen boxes, laid out to be tested at once.
struct alignas(64) BoxNode {
  static constexpr uint32_t kChildren = 16;

  float low[3][kChildren];
  float high[3][kChildren];
  float root[kChildren];
  float diameter[kChildren];

  [[nodiscard]] Bounds child(uint32_t k) const {
    return {{low[0][k], low[1][k], low[2][k]},
            {high[0][k], high[1][k], high[2][k]},
            {root[k], diameter[k]}};
  }

  void set_child(uint32_t k, const Bounds& bounds) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis][k] = bounds.low[axis];
      high[axis][k] = bounds.high[axis];
    }
    root[k] = bounds.most.root;
    diameter[k] = bounds.most.diameter;
  }
};

class BoxTree {
 public:
  /// There are at least two levels, and the last has one node.
  explicit BoxTree(Index particles);

  void fit(CpuBackend& backend, const State& state);

  [[nodiscard]] uint32_t top() const { return static_cast<uint32_t>(levels_.size() - 1); }

  /// The children of a node in level 0 are clusters, and those of any other are nodes.
  [[nodiscard]] const BoxNode& node(uint32_t level, Index index) const {
    return levels_[level][index];
  }

  /// Of a node of level 0, which is called a group.
  [[nodiscard]] Bounds group_bounds(Index group) const {
    return levels_[1][group / BoxNode::kChildren].child(group % BoxNode::kChildren);
  }

 private:
  /// Makes a node's box the child of its parent.
  void pass_up(uint32_t level, Index index);

  std::vector<std::vector<BoxNode>> levels_;
};

}  // namespace biotope::particles
