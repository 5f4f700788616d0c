// Every particle against every other, for a law with no cutoff.
#include "host/cpu/particles/engines.hpp"
#include "host/cpu/particles/moves.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/cpu/particles/all_pairs.cpp"
#include <hwy/foreach_target.h>

#include "host/cpu/particles/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace biotope::particles::HWY_NAMESPACE {
namespace {

/// Summing this many at a time, and then the sums, keeps float32's error small.
constexpr Index kRun = 256;

template <int kDimensions>
HWY_INLINE Bodies<kDimensions> bodies_from(const State& state, Index i) {
  Bodies<kDimensions> bodies{{}, {Lanes::load(state.root + i), Lanes::load(state.diameter + i)}};
  if (state.kind != nullptr) bodies.traits.kind = Lanes::load(state.kind + i);
  for (int axis = 0; axis < kDimensions; ++axis) {
    bodies.position[axis] = Lanes::load(state.probe[axis] + i);
  }
  return bodies;
}

template <int kDimensions>
HWY_INLINE Bodies<kDimensions> in_every_lane(const State& state, Index j) {
  Bodies<kDimensions> bodies{{}, {Lanes(state.root[j]), Lanes(state.diameter[j])}};
  if (state.kind != nullptr) bodies.traits.kind = Lanes(state.kind[j]);
  for (int axis = 0; axis < kDimensions; ++axis) {
    bodies.position[axis] = Lanes(state.probe[axis][j]);
  }
  return bodies;
}

template <int kDimensions, class Pairs>
HWY_FLATTEN void sum_forces(const State& state, const Pairs pairs, Index i, Planes<float> forces) {
  const auto ours = bodies_from<kDimensions>(state, i);
  Lanes total[kDimensions];
  for (Index first = 0; first < state.count; first += kRun) {
    Lanes run[kDimensions];
    for (Index j = first; j < min(first + kRun, state.count); ++j) {
      const auto theirs = in_every_lane<kDimensions>(state, j);
      const Separation separation(ours, theirs);
      const Lanes push =
          force_over_distance(pairs.terms(ours.traits, theirs.traits), separation.squared);
      for (int axis = 0; axis < kDimensions; ++axis) {
        run[axis] = mul_add(push, separation.along[axis], run[axis]);
      }
    }
    for (int axis = 0; axis < kDimensions; ++axis) total[axis] = total[axis] + run[axis];
  }
  for (int axis = 0; axis < kDimensions; ++axis) total[axis].store(forces[axis] + i);
}

/// Of the particles in the vector at `i`, each with those after it.
template <int kDimensions, class Pairs>
HWY_FLATTEN ForceTotals sum_energy(const State& state, const Pairs pairs, Index i) {
  const auto ours = bodies_from<kDimensions>(state, i);
  const Lanes lane(hn::Iota(kFloats, 0));
  ForceTotals totals;
  for (Index first = i; first < state.count; first += kRun) {
    LaneTotals run;
    for (Index j = first; j < min(first + kRun, state.count); ++j) {
      const auto theirs = in_every_lane<kDimensions>(state, j);
      run.add(pairs.terms(ours.traits, theirs.traits), Separation(ours, theirs).squared,
              Lanes(static_cast<float>(j - i)) - lane);
    }
    totals.merge(run.sum());
  }
  return totals;
}

}  // namespace

void all_pairs_forces(const State& state, const ReachSummary& reaches, Index begin, Index end,
                      Planes<float> forces) {
  with_direct_law(state.box, reaches.laws,
                  [&]<int kDimensions, class Pairs>(const Pairs& pairs) HWY_ATTR {
                    for (Index i = begin; i < end; i += kLanes)
                      sum_forces<kDimensions>(state, pairs, i, forces);
                  });
}

ForceTotals all_pairs_energy(const State& state, const ReachSummary& reaches, Index begin,
                             Index end) {
  ForceTotals totals;
  with_direct_law(state.box, reaches.laws,
                  [&]<int kDimensions, class Pairs>(const Pairs& pairs) HWY_ATTR {
                    for (Index i = begin; i < end; i += kLanes) {
                      totals.merge(sum_energy<kDimensions>(state, pairs, i));
                    }
                  });
  return totals;
}

}  // namespace biotope::particles::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace biotope::particles {
namespace {

HWY_EXPORT(all_pairs_forces);
HWY_EXPORT(all_pairs_energy);

class AllPairsEngine final : public PairEngine {
 public:
  AllPairsEngine(CpuBackend& backend, const State& state, const ReachSummary& reaches)
      : backend_(backend),
        reaches_(reaches),
        forces_(backend, 3 * size_t{round_up(state.count, kGrain)}) {}

  void open(const IntegratorStage& stage) override { move_all(backend_, stage, stage.state.force); }

  void evaluate(const IntegratorStage& stage) override {
    const Planes<float> forces{forces_.data(), forces_.size() / 3};
    backend_.for_ranges("forces", stage.state.count, kGrain, [&](Index begin, Index end) {
      HWY_DYNAMIC_DISPATCH(all_pairs_forces)(stage.state, reaches_, begin, end, forces);
    });
    move_all(backend_, stage, forces);
  }

  ForceTotals measure(const IntegratorStage& next) override {
    const Device::ProfileScope stage(backend_, "measure");
    std::vector<ForceTotals> parts(divide_up(next.state.count, kGrain));
    backend_.threads().run(parts.size(), [&](size_t part, uint32_t) {
      const auto begin = static_cast<Index>(part * kGrain);
      const Index end = min(begin + kGrain, next.state.count);
      parts[part] = HWY_DYNAMIC_DISPATCH(all_pairs_energy)(next.state, reaches_, begin, end);
    });
    ForceTotals totals;
    for (const ForceTotals& part : parts) totals.merge(part);
    return totals;
  }

 private:
  static constexpr Index kGrain = 64;

  CpuBackend& backend_;
  ReachSummary reaches_;
  Buffer<float> forces_;
};

}  // namespace

std::unique_ptr<PairEngine> make_all_pairs_engine(CpuBackend& backend, const State& state,
                                                  const ReachSummary& reaches) {
  return std::make_unique<AllPairsEngine>(backend, state, reaches);
}

}  // namespace biotope::particles
#endif
