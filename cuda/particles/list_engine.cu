#include <bit>

#include "biotope/error.hpp"
#include "cuda/particles/engines.cuh"
#include "cuda/particles/list_forces.cuh"
#include "cuda/particles/list_search.cuh"
#include "sim/particles/links.hpp"

namespace biotope::particles {
namespace {

ThreadMap thread_map_for(const ReachSummary& reaches) {
  constexpr uint32_t kOctavesAboveTypical = 3;
  const Index count = reaches.all.count;
  Index shared = 0;
  const uint32_t least = reaches.levels.level_of(reaches.typical()) + kOctavesAboveTypical;
  for (uint32_t level = ReachLevels::kMost - 1; level >= least; --level) {
    const Index more = shared + reaches.of_level[level].count;
    if (more > count / kWarp) break;
    shared = more;
  }
  constexpr Index kEnoughThreads = 1 << 16;
  const Index parts = clamped(kEnoughThreads / max(count, 1U), 1U, kWarp);
  return {count, count - shared, static_cast<uint32_t>(std::bit_width(parts)) - 1};
}

/// From times on an H100. Ewald's pairs take longer, so a rebuild is worth fewer of its passes.
ListCosts costs_for(const ReachSummary& reaches) {
  return {.rebuild = reaches.laws.ewald ? 5.0F : 7.0F,
          .blur = 0,
          .skin_paid = 1,
          .halts_are_free = false};
}

/// Behind a halt nothing may move, since how much was queued there depends on the batches.
struct OrderUnlessHalted {
  HaltCheck halt_check;
  const Index* sorted;
  Index* order;

  BIOTOPE_HD void operator()(Index place) const {
    order[place] = halt_check.halted() ? place : sorted[place];
  }
};

class ListEngine final : public PairEngine {
 public:
  ListEngine(CudaBackend& backend, const State& state, const ReachSummary& reaches)
      : backend_(backend),
        reaches_(reaches),
        costs_(costs_for(reaches)),
        thread_map_(thread_map_for(reaches)),
        hash_(backend, round_up(state.count, kGroup), grids_for(state.box, reaches)),
        slices_(backend, thread_map_.threads() / kWarp),
        entries_(backend),
        permutation_(backend, state.count),
        points_{Buffer<Point>(backend, state.count), Buffer<Point>(backend, state.count)},
        totals_(backend) {}

  [[nodiscard]] bool serves(const State& state, const ReachSummary& reaches) const override {
    return reaches_.has_bounds_of(reaches) &&
           thread_map_for(reaches).ordinary == thread_map_.ordinary &&
           grids_for(state.box, reaches) == grids_for(state.box, reaches_);
  }

  [[nodiscard]] const ListCosts* list_costs() const override { return &costs_; }

  const Index* order(const IntegratorStage& next, bool due) override {
    const State& state = next.state;
    hash_.build(backend_, state.count, LocateReference{state, reaches_.levels});
    reordered_ = due;
    const Index* sorted = hash_.view().order;
    if (!due) {
      backend_.for_each("neighbours", state.count, InvertOrder{sorted, permutation_.data()});
      return nullptr;
    }
    backend_.for_each("permute", state.count,
                      OrderUnlessHalted{next.halt_check, sorted, permutation_.data()});
    return permutation_.data();
  }

  void build(const IntegratorStage& next) override {
    const State& state = next.state;
    with_reach(state.box, reaches_, [&]<int kDimensions, class Pairs>(const Pairs& pairs) {
      if (state.topology.exclusion == Exclusion::kNone) {
        fill_lists<ListSearch<kDimensions, Pairs, false>>(next, pairs);
      } else {
        fill_lists<ListSearch<kDimensions, MixedPairs, true>>(next,
                                                              MixedPairs{reaches_.levels.law});
      }
      backend_.for_each("neighbours", state.count,
                        PackPoints<kDimensions>{state, next.halt_check, lists().room,
                                                points_[0].data(), points_[1].data()});
    });
  }

  void make_room(uint64_t rows) override {
    if (rows <= lists().room) return;
    // Room to spare saves later halts, but must not be what runs the device out of memory.
    const uint64_t possible = lists().room + backend_.free_bytes() / (kWarp * sizeof(uint16_t));
    const uint64_t wanted = clamped(possible - possible / 16, rows, rows + rows / 2);
    if (wanted > UINT32_MAX - kRowsAtOnce)
      throw RunError("the particles have too many neighbours to list");
    entries_.reserve(divide_up<uint64_t>(wanted, kRowsAtOnce) * kWarp);
    backend_.forget_replays();
  }

  void open(const IntegratorStage& stage) override {
    with_dimensions(stage.state.box, [&]<int kDimensions>() {
      backend_.for_each("move", stage.state.count,
                        OpenStep<kDimensions>{stage, points_[stage.parity].data()});
    });
  }

  void tune(const IntegratorStage& next) override {
    const Buffer<Point> forces(backend_, next.state.count);
    const auto dry_run_pass = [&](uint32_t block) {
      return backend_.time([&] { launch_forces(next, block, forces.data(), true); });
    };
    dry_run_pass(block_);  // Loads the kernel and warms the cache.
    double quickest = INFINITY;
    for (const uint32_t block : {128U, 64U, 256U}) {
      const double seconds = dry_run_pass(block);
      if (seconds < quickest) std::tie(quickest, block_) = std::pair{seconds, block};
    }
  }

  void evaluate(const IntegratorStage& stage) override {
    launch_forces(stage, block_, points_[1 - stage.parity].data(), false);
  }

  ForceTotals measure(const IntegratorStage& next) override {
    ForceTotals sum;
    with_law(next.state.box, reaches_.laws, [&]<int kDimensions, class Pairs>(const Pairs& pairs) {
      sum = totals_(backend_, thread_map_.threads(),
                    EnergyOfList<kDimensions, Pairs>{pass<kDimensions>(next, pairs)});
    });
    return sum;
  }

 private:
  void launch_forces(const IntegratorStage& stage, uint32_t block, Point* moved, bool dry_run) {
    with_law(stage.state.box, reaches_.laws, [&]<int kDimensions, class Pairs>(const Pairs& pairs) {
      backend_.launch("forces", force_kernel<kDimensions, Pairs>, thread_map_.threads(), block,
                      pass<kDimensions>(stage, pairs), moved, dry_run);
    });
  }

  template <class Search, class Pairs>
  void fill_lists(const IntegratorStage& next, const Pairs& pairs) {
    Search search{next.state,
                  next.halt_check,
                  pairs,
                  hash_.view(),
                  lists(),
                  reordered_ ? nullptr : permutation_.data(),
                  hash_.levels(),
                  {},
                  {}};
    for (uint32_t level = 0; level < search.levels; ++level) {
      search.most[level] = reaches_.of_level[level].most;
      search.grids[level] = hash_.grid(level);
    }
    backend_.launch("neighbours", list_kernel<Search>, thread_map_.threads(), kListBlock, search);
  }

  [[nodiscard]] Lists lists() const {
    return {thread_map_, slices_.data(), entries_.data(),
            static_cast<uint32_t>(entries_.size() / kWarp * kRowsAtOnce)};
  }

  template <int kDimensions, class Pairs>
  [[nodiscard]] ListPass<kDimensions, Pairs> pass(const IntegratorStage& stage,
                                                  const Pairs& pairs) const {
    return {stage, pairs, reaches_.all.most, lists(), points_[stage.parity].data()};
  }

  CudaBackend& backend_;
  ReachSummary reaches_;
  ListCosts costs_;
  ThreadMap thread_map_;
  SpatialHash hash_;
  Buffer<Slice> slices_;
  Buffer<EntryGroup> entries_;
  Buffer<Index> permutation_;  ///< The new order or, if they stay as they are, its inverse.
  bool reordered_ = false;
  Buffer<Point> points_[2];
  Totals totals_;
  uint32_t block_ = 128;
};

}  // namespace

std::unique_ptr<PairEngine> make_list_engine(CudaBackend& backend, const State& state,
                                             const ReachSummary& reaches) {
  return std::make_unique<ListEngine>(backend, state, reaches);
}

}  // namespace biotope::particles
