#include <cstring>

#include "host/cpu/particles/box_tree.hpp"
#include "host/cpu/particles/clusters.hpp"
#include "host/cpu/particles/engines.hpp"
#include "host/cpu/particles/hilbert_order.hpp"
#include "host/cpu/particles/moves.hpp"

namespace biotope::particles {
namespace {

/// Large blocks have less surface to share; many blocks keep many threads busy.
Index clusters_in_a_block(Index clusters) {
  return std::bit_floor(clamped<Index>(clusters / 64, 64, 1024));
}

class ClusterEngine final : public PairEngine {
 public:
  ClusterEngine(CpuBackend& backend, const State& state, const Census& census)
      : backend_(backend),
        census_(census),
        order_(backend, state.count),
        tree_(state.count),
        workspaces_(backend.threads().count()) {
    const Index clusters = divide_up(state.count, kClusterSize);
    block_size_ = clusters_in_a_block(clusters);
    for (Index first = 0; first < clusters; first += block_size_) {
      Block& block = blocks_.emplace_back();
      block.first_cluster = first;
      block.clusters = lesser(block_size_, clusters - first);
    }
  }

  [[nodiscard]] const ListCosts* list_costs() const override { return &kCosts; }

  const Index* order(const State& state) override { return order_(state, census_); }

  void build(const Stage& next, float skin) override {
    if (next.gate.closed()) return;
    tree_.fit(backend_, next.state);
    for_each_block("neighbours", [&](Block& block, Workspace&) {
      list_tiles(next.state, census_, tree_, {next.state.box, skin}, block);
      fit_size(block.forces, block.images.size());
      fit_size(block.partners, block.partners.size());
      block.shares.clear();
    });
    const Device::Stage stage(backend_, "neighbours");
    for (uint32_t index = 0; index < blocks_.size(); ++index) {
      const Block& block = blocks_[index];
      for (uint32_t slot = block.clusters; slot < block.images.size(); ++slot) {
        blocks_[block.images[slot].cluster() / block_size_].shares.push_back({index, slot});
      }
    }
  }

  void open(const Stage& stage) override { move_all(backend_, stage, stage.state.force); }

  void evaluate(const Stage& stage) override {
    if (stage.gate.closed()) return;
    for_each_block("forces", [&](Block& block, Workspace& workspace) {
      sum_tile_forces(stage.state, census_, block, workspace);
    });
    for_each_block("move", [&](const Block& block, Workspace& workspace) {
      const Index begin = block.first_cluster * kClusterSize;
      const Index end = lesser(begin + block.clusters * kClusterSize, stage.state.count);
      move_range(backend_.isa(), stage, begin, end, collect_forces(block, workspace));
    });
  }

  PairTotals measure(const Stage& next) override {
    std::vector<PairTotals> parts(blocks_.size());
    for_each_block("measure", [&](const Block& block, Workspace& workspace) {
      parts[block.first_cluster / block_size_] =
          sum_tile_energy(next.state, census_, block, workspace);
    });
    PairTotals totals;
    for (const PairTotals& part : parts) totals.merge(part);
    return totals;
  }

 private:
  static constexpr ListCosts kCosts{.rebuild = 3.5F, .blur = 0.5F, .halts_are_free = true};

  template <class Work>
  void for_each_block(const char* stage_name, const Work& work) {
    const Device::Stage stage(backend_, stage_name);
    backend_.threads().run(blocks_.size(), [&](size_t index, uint32_t worker) {
      work(blocks_[index], workspaces_[worker]);
    });
  }

  /// Resizes, with a little room to spare where a vector by itself might keep as much again.
  template <class T>
  static void fit_size(std::vector<T>& items, size_t size) {
    if (items.capacity() < size || items.capacity() > size + size / 4) {
      std::vector<T> fitted;
      fitted.reserve(size + size / 8);
      fitted.assign(items.begin(), items.end());
      items.swap(fitted);
    }
    items.resize(size);
  }

  /// The whole force on each of a block's particles.
  Planes<float> collect_forces(const Block& block, Workspace& workspace) const {
    const size_t stride = size_t{block.clusters} * kClusterSize + 16;
    const Planes<float> planes{workspace.as<float>(3 * stride), stride};
    for (size_t k = 0; k < block.clusters; ++k) {
      for (int axis = 0; axis < 3; ++axis) {
        std::memcpy(planes[axis] + k * kClusterSize, block.forces[k].along[axis], 16);
      }
    }
    for (const Share share : block.shares) {
      const Block& other = blocks_[share.block];
      const ClusterForce force = other.forces[share.slot];
      const size_t first =
          size_t{other.images[share.slot].cluster() - block.first_cluster} * kClusterSize;
      for (int axis = 0; axis < 3; ++axis) {
        for (size_t k = 0; k < kClusterSize; ++k) planes[axis][first + k] += force.along[axis][k];
      }
    }
    return planes;
  }

  CpuBackend& backend_;
  Census census_;
  HilbertOrder order_;
  BoxTree tree_;
  Index block_size_;
  std::vector<Block> blocks_;
  std::vector<Workspace> workspaces_;
};

}  // namespace

std::unique_ptr<PairEngine> make_cluster_engine(CpuBackend& backend, const State& state,
                                                const Census& census) {
  return std::make_unique<ClusterEngine>(backend, state, census);
}

}  // namespace biotope::particles
