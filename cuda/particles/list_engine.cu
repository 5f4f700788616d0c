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
        hash_(backend, state.count, grids_for(state.box, census)),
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
    with_law(state.box, census_, [&]<int kDimensions, class Pairs>(const Pairs& pairs) {
      using Search = ListSearch<kDimensions, Pairs>;
      Search search{state,        next.gate, pairs,          {state.box, skin},
                    hash_.view(), lists(),   hash_.levels(), {}};
      for (uint32_t level = 0; level < search.levels; ++level) {
        search.most[level] = census_.of_level[level].most;
      }
      backend_.launch("neighbours", list_kernel<Search>, seating_.threads(), kBlock, search);
      backend_.for_each("neighbours", state.count,
                        PackPoints<kDimensions>{state, next.gate, lists().room, points_[0].data(),
                                                points_[1].data()});
    });
  }

  void make_room(uint64_t rows) override {
    if (rows <= lists().room) return;
    const uint64_t generous = rows + rows / 2;
    if (generous > UINT32_MAX) throw RunError("the particles have too many neighbours to list");
    entries_.reserve(generous * kWarp);
    backend_.forget_replays();
  }

  void open(const Stage& stage) override {
    with_dimensions(stage.state.box, [&]<int kDimensions>() {
      backend_.for_each("move", stage.state.count,
                        OpenStep<kDimensions>{stage, points_[stage.parity].data()});
    });
  }

  void evaluate(const Stage& stage) override {
    with_law(stage.state.box, census_, [&]<int kDimensions, class Pairs>(const Pairs& pairs) {
      backend_.launch("forces", force_kernel<kDimensions, Pairs>, seating_.threads(), kForceBlock,
                      pass<kDimensions>(stage, pairs), points_[1 - stage.parity].data());
    });
  }

  PairTotals measure(const Stage& next) override {
    PairTotals sum;
    with_law(next.state.box, census_, [&]<int kDimensions, class Pairs>(const Pairs& pairs) {
      sum = totals_(backend_, seating_.threads(),
                    EnergyOfList<kDimensions, Pairs>{pass<kDimensions>(next, pairs)});
    });
    return sum;
  }

 private:
  static constexpr ListCosts kCosts{.rebuild = 6, .blur = 0, .halts_are_free = false};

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
};

}  // namespace

std::unique_ptr<PairEngine> make_list_engine(CudaBackend& backend, const State& state,
                                             const Census& census) {
  return std::make_unique<ListEngine>(backend, state, census);
}

}  // namespace biotope::particles
