#include "cuda/particles/engines.cuh"
#include "cuda/particles/list_forces.cuh"
#include "cuda/particles/list_search.cuh"
#include "sim/core/error.hpp"

namespace biotope::particles {
namespace {

Seating seating_for(const Census& census) {
  constexpr uint32_t kOctavesAboveTypical = 3;
  const Index count = census.all.count;
  Index shared = 0;
  const uint32_t least = census.levels.level_of(census.typical()) + kOctavesAboveTypical;
  for (uint32_t level = ReachLevels::kMost - 1; level >= least; --level) {
    const Index more = shared + census.of_level[level].count;
    if (more > count / kWarp) break;
    shared = more;
  }
  return {count, count - shared};
}

class ListEngine final : public PairEngine {
 public:
  ListEngine(CudaBackend& backend, const State& state, const Census& census)
      : backend_(backend),
        census_(census),
        seating_(seating_for(census)),
        hash_(backend, round_up(state.count, kGroup), grids_for(state.box, census)),
        slices_(backend, seating_.threads() / kWarp),
        entries_(backend),
        points_{Buffer<Point>(backend, state.count), Buffer<Point>(backend, state.count)},
        totals_(backend) {}

  [[nodiscard]] const ListCosts* list_costs() const override { return &kCosts; }

  const Index* order(const State& state) override {
    hash_.build(backend_, state.count, LocateAnchor{state, census_.levels});
    return hash_.view().order;
  }

  void build(const Stage& next, float skin) override {
    const State& state = next.state;
    with_reach(state.box, census_, [&]<int kDimensions, class Pairs>(const Pairs& pairs) {
      if (state.topology.exclusion == Exclusion::kNone) {
        fill_lists<ListSearch<kDimensions, Pairs, false>>(next, pairs, skin);
      } else {
        fill_lists<ListSearch<kDimensions, MixedPairs, true>>(next, MixedPairs{census_.levels.law},
                                                              skin);
      }
      backend_.for_each("neighbours", state.count,
                        PackPoints<kDimensions>{state, next.gate, lists().room, points_[0].data(),
                                                points_[1].data()});
    });
  }

  void make_room(uint64_t rows) override {
    if (rows <= lists().room) return;
    // Room to spare saves later halts, but must not be what runs the device out of memory.
    const uint64_t possible = lists().room + backend_.free_bytes() / (kWarp * sizeof(Index));
    const uint64_t wanted = clamped(possible - possible / 16, rows, rows + rows / 2);
    if (wanted > UINT32_MAX) throw RunError("the particles have too many neighbours to list");
    entries_.reserve(wanted * kWarp);
    backend_.forget_replays();
  }

  void open(const Stage& stage) override {
    with_dimensions(stage.state.box, [&]<int kDimensions>() {
      backend_.for_each("move", stage.state.count,
                        OpenStep<kDimensions>{stage, points_[stage.parity].data()});
    });
  }

  void tune(const Stage& next) override {
    const Buffer<Point> forces(backend_, next.state.count);
    const auto rehearse = [&](uint32_t block) {
      return backend_.time([&] { launch_forces(next, block, forces.data(), true); });
    };
    rehearse(block_);  // Loads the kernel and warms the cache.
    double quickest = INFINITY;
    for (const uint32_t block : {128U, 64U, 256U}) {
      const double seconds = rehearse(block);
      if (seconds < quickest) std::tie(quickest, block_) = std::pair{seconds, block};
    }
  }

  void evaluate(const Stage& stage) override {
    launch_forces(stage, block_, points_[1 - stage.parity].data(), false);
  }

  ForceTotals measure(const Stage& next) override {
    ForceTotals sum;
    with_law(next.state.box, census_.laws, [&]<int kDimensions, class Pairs>(const Pairs& pairs) {
      sum = totals_(backend_, seating_.threads(),
                    EnergyOfList<kDimensions, Pairs>{pass<kDimensions>(next, pairs)});
    });
    return sum;
  }

 private:
  static constexpr ListCosts kCosts{
      .rebuild = 5, .blur = 0, .skin_paid = 1, .halts_are_free = false};

  void launch_forces(const Stage& stage, uint32_t block, Point* moved, bool rehearsal) {
    with_law(stage.state.box, census_.laws, [&]<int kDimensions, class Pairs>(const Pairs& pairs) {
      backend_.launch("forces", force_kernel<kDimensions, Pairs>, seating_.threads(), block,
                      pass<kDimensions>(stage, pairs), moved, rehearsal);
    });
  }

  template <class Search, class Pairs>
  void fill_lists(const Stage& next, const Pairs& pairs, float skin) {
    const Margin margin(next.state.box, skin);
    Search search{next.state, next.gate, pairs, margin, hash_.view(), lists(), hash_.levels(), {}};
    for (uint32_t level = 0; level < search.levels; ++level) {
      search.most[level] = census_.of_level[level].most;
    }
    backend_.launch("neighbours", list_kernel<Search>, seating_.threads(), kBlock, search);
  }

  [[nodiscard]] Lists lists() const {
    return {seating_, slices_.data(), entries_.data(),
            static_cast<uint32_t>(entries_.size() / kWarp)};
  }

  template <int kDimensions, class Pairs>
  [[nodiscard]] ListPass<kDimensions, Pairs> pass(const Stage& stage, const Pairs& pairs) const {
    return {stage, pairs, census_.all.most, lists(), points_[stage.parity].data()};
  }

  CudaBackend& backend_;
  Census census_;
  Seating seating_;
  SpatialHash hash_;
  Buffer<Slice> slices_;
  Buffer<Index> entries_;
  Buffer<Point> points_[2];
  Totals totals_;
  uint32_t block_ = 128;
};

}  // namespace

std::unique_ptr<PairEngine> make_list_engine(CudaBackend& backend, const State& state,
                                             const Census& census) {
  return std::make_unique<ListEngine>(backend, state, census);
}

}  // namespace biotope::particles
