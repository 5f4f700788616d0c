// The connected components of a graph, by hooking and pointer jumping (Shiloach and Vishkin, 1982).
// Every node points to a lower one in its component; each round hooks trees on to their neighbours'
// and halves their depth, so a chain of n nodes takes about log n rounds.
#pragma once

#include "sim/engine/atomics.hpp"
#include "sim/engine/reduction.hpp"

namespace biotope::particles {

struct StandAlone {
  Index* parent;

  BIOTOPE_HD void operator()(Index i) const { parent[i] = i; }
};

/// `next` starts as a copy of `parent`.
template <class Graph>
struct HookTrees {
  Graph graph;
  const Index* parent;
  Index* next;

  BIOTOPE_HD void operator()(Index i) const {
    Index least = parent[parent[i]];
    graph.for_each_neighbour(i, [&](Index j) { least = min(least, parent[parent[j]]); });
    if (least == parent[i]) return;
    atomic_min(next + i, least);
    atomic_min(next + parent[i], least);
  }
};

struct ParentChanged {
  const Index* parent;
  const Index* next;

  BIOTOPE_HD Sums<uint32_t, 1> operator()(Index i) const {
    return {{parent[i] != next[i] ? 1U : 0U}};
  }
};

class ConnectedComponents {
 public:
  ConnectedComponents(Device& device, Index capacity)
      : parent_(device, capacity), next_(device, capacity), totals_(device) {}

  /// For each node, the least in its component. `Graph` has `for_each_neighbour(i, visit)`.
  template <class Backend, class Graph>
  const Index* roots(Backend& backend, Index count, const Graph& graph) {
    backend.for_each("components", count, StandAlone{parent_.data()});
    do {
      backend.copy(next_.data(), parent_.data(), count * sizeof(Index));
      backend.for_each("components", count, HookTrees<Graph>{graph, parent_.data(), next_.data()});
      std::swap(parent_, next_);
    } while (totals_(backend, count, ParentChanged{parent_.data(), next_.data()}).of[0] > 0);
    return parent_.data();
  }

  /// A value a node, which is the caller's until `roots` is called again.
  Buffer<Index>& scratch() { return next_; }

 private:
  Buffer<Index> parent_;
  Buffer<Index> next_;
  Totals totals_;
};

}  // namespace biotope::particles
