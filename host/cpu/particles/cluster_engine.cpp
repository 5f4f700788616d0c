#include <cstring>

#include "biotope/error.hpp"
#include "host/cpu/host_memory.hpp"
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

/// With copies of the last particle. What an edit left there would change the order of the lists.
void fill_last_cluster(const State& state) {
  const auto fill = [&](float* column) {
    for (Index i = state.count; i % kClusterSize != 0; ++i) column[i] = column[i - 1];
  };
  for (int axis = 0; axis < state.box.dimensions; ++axis) fill(state.reference[axis]);
  fill(state.root);
  fill(state.extent);
}

/// Whatever lies in the columns beyond the last particle can only add to a displacement.
struct DisplacementOfCluster {
  State state;
  float steps_in_a_length;
  uint8_t* displacements;

  void operator()(size_t cluster) const {
    float most = 0;
    BIOTOPE_UNROLL
    for (size_t k = 0; k < kClusterSize; ++k) {
      const size_t i = cluster * kClusterSize + k;
      float squared = 0;
      BIOTOPE_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const float along = state.probe[axis][i] - state.reference[axis][i];
        squared += along * along;
      }
      most = max(most, squared);
    }
    const float steps = min(kStepsInSkin / 2, sqrtf(most) * steps_in_a_length);
    displacements[cluster] = static_cast<uint8_t>(static_cast<int>(steps) + 1);
  }
};

constexpr ListCosts kCostsInSpace{
    .rebuild = 2.8F, .blur = 0.3F, .skin_paid = 0.4F, .halts_are_free = true};
constexpr ListCosts kCostsInPlane{
    .rebuild = 4.2F, .blur = 0.5F, .skin_paid = 1, .halts_are_free = true};

class ClusterEngine final : public PairEngine {
 public:
  ClusterEngine(CpuBackend& backend, const State& state, const ReachSummary& reaches)
      : backend_(backend),
        reaches_(reaches),
        costs_(skips_tiles(state.box.dimensions) ? kCostsInSpace : kCostsInPlane),
        order_(backend, state.count),
        tree_(state.count),
        displacements_(backend, divide_up(state.count, kClusterSize)),
        workspaces_(backend.threads().count()) {
    // Ewald's law makes a pass dearer, and a rebuild no more so.
    if (reaches.laws.ewald) costs_.rebuild /= 1.7F;
    const Index clusters = divide_up(state.count, kClusterSize);
    block_size_ = clusters_in_a_block(clusters);
    for (Index first = 0; first < clusters; first += block_size_) {
      Block& block = blocks_.emplace_back();
      block.first_cluster = first;
      block.clusters = min(block_size_, clusters - first);
    }
  }

  [[nodiscard]] bool serves(const State& /*state*/, const ReachSummary& reaches) const override {
    return reaches_.has_bounds_of(reaches);
  }

  [[nodiscard]] const ListCosts* list_costs() const override { return &costs_; }

  const Index* order(const IntegratorStage& next, bool /*due*/) override {
    return order_(next.state, reaches_);
  }

  void build(const IntegratorStage& next) override {
    if (next.halt_check.halted()) return;
    fill_last_cluster(next.state);
    tree_.fit(backend_, next.state);
    skin_ = next.halt_check.status->skin;
    for_each_block("neighbours", [&](Block& block, Workspace&) {
      list_tiles(next.state, reaches_, tree_, skin_, block);
      fit_size(block.forces, block.images.size());
      fit_size(block.partners, block.partners.size());
      block.shares.clear();
      note_strays(next.state, block);
    });
    const Device::ProfileScope stage(backend_, "neighbours");
    for (const Block& block : blocks_) {
      for (uint32_t slot = block.clusters; slot < block.images.size(); ++slot) {
        const Index cluster = block.images[slot].cluster();
        blocks_[cluster / block_size_].shares.push_back(
            {&block.forces[slot], cluster % block_size_});
      }
    }
  }

  void open(const IntegratorStage& stage) override {
    if (stage.halt_check.halted()) return;
    for_each_block("move", [&](const Block& block, Workspace&) {
      const Planes<float> force = stage.state.force;
      move(stage, block, {force.data + size_t{block.first_cluster} * kClusterSize, force.stride});
    });
  }

  void evaluate(const IntegratorStage& stage) override {
    if (stage.halt_check.halted()) return;
    for_each_block("forces", [&](Block& block, Workspace& workspace) {
      sum_tile_forces(stage.state, reaches_, displacements_.data(), block, workspace);
    });
    for_each_block("move", [&](const Block& block, Workspace& workspace) {
      move(stage, block, collect_forces(block, workspace));
    });
  }

  ForceTotals measure(const IntegratorStage& next) override {
    std::vector<ForceTotals> parts(blocks_.size());
    for_each_block("measure", [&](const Block& block, Workspace& workspace) {
      parts[block.first_cluster / block_size_] =
          sum_tile_energy(next.state, reaches_, block, workspace);
    });
    ForceTotals totals;
    for (const ForceTotals& part : parts) totals.merge(part);
    return totals;
  }

 private:
  template <class Work>
  void for_each_block(const char* stage_name, const Work& work) {
    const Device::ProfileScope stage(backend_, stage_name);
    backend_.threads().run(blocks_.size(), [&](size_t index, uint32_t worker) {
      work(blocks_[index], workspaces_[worker]);
    });
  }

  void move(const IntegratorStage& stage, const Block& block, Planes<float> force) {
    const Index begin = block.first_cluster * kClusterSize;
    const Index end = min(begin + block.clusters * kClusterSize, stage.state.count);
    move_range(backend_.isa(), stage, begin, end, force);
    note_strays(stage.state, block);
  }

  void note_strays(const State& state, const Block& block) {
    if (!skips_tiles(state.box.dimensions)) return;
    const DisplacementOfCluster rule{state, kStepsInSkin / skin_, displacements_.data()};
    run_as(backend_.isa(), [&] {
      apply_to_range(rule, block.first_cluster, block.first_cluster + block.clusters);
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
    constexpr size_t kAhead = 16;
    const std::span shares(block.shares);
    for (size_t at = 0; at < shares.size(); ++at) {
      __builtin_prefetch(shares[min(at + kAhead, shares.size() - 1)].force);
      const ClusterForce force = *shares[at].force;
      const size_t first = size_t{shares[at].cluster} * kClusterSize;
      for (int axis = 0; axis < 3; ++axis) {
        for (size_t k = 0; k < kClusterSize; ++k) planes[axis][first + k] += force.along[axis][k];
      }
    }
    return planes;
  }

  CpuBackend& backend_;
  ReachSummary reaches_;
  ListCosts costs_;
  HilbertOrder order_;
  BoxTree tree_;
  Buffer<uint8_t> displacements_;
  float skin_ = 0;
  Index block_size_;
  std::vector<Block> blocks_;
  std::vector<Workspace> workspaces_;
};

}  // namespace

void make_room_for(size_t size, std::vector<Partner>& partners) {
  // Linux would grant more than it has, and kill the process later.
  constexpr size_t kWorthAsking = 1 << 20;
  const size_t bytes = 2 * size * sizeof(Partner);
  if (bytes > kWorthAsking && 2 * bytes > free_host_bytes()) {
    throw RunError("out of memory for the lists of neighbours; lower count, density or range");
  }
  partners.reserve(2 * size);
}

std::unique_ptr<PairEngine> make_cluster_engine(CpuBackend& backend, const State& state,
                                                const ReachSummary& reaches) {
  return std::make_unique<ClusterEngine>(backend, state, reaches);
}

}  // namespace biotope::particles
