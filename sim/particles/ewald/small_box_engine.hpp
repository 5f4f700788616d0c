// The pair engine for a periodic box under twice the reach, in which a particle feels several
// images of another, and its own. It keeps no lists but the spatial hash: a thread looks up the
// particles near its own, and goes through their images.
#pragma once

#include <glm/geometric.hpp>

#include "sim/particles/grids.hpp"
#include "sim/particles/pair_engine.hpp"

namespace biotope::particles {

template <class Pairs>
struct ImagePairs {
  State state;
  Pairs pairs;
  HashView hash;  ///< Of the reference positions, in the order of the rows.
  float reach;
  const SegmentStatus* status;

  /// Calls `visit(terms, separation, squared distance)` for every image within reach of i.
  template <class Visit>
  BIOTOPE_HD void for_each(Index i, const Visit& visit) const {
    const Traits<float> ours = state.traits<Pairs>(i, state.root[i]);
    const Vec3 side(state.box.length[0], state.box.length[1], state.box.length[2]);
    const float search_radius = Margin(state.box, status->skin).limit(reach);
    hash.for_each_near(0, state.at(state.reference, i), search_radius, [&](Index j, Point) {
      Vec3 nearest = state.between(j, i);
      nearest -= side * Vec3(periods(nearest / side + 0.5F));
      if (!(glm::dot(nearest, nearest) < reach * reach)) return;
      const auto terms = pairs.terms(ours, state.traits<Pairs>(j, state.root[j]));
      const bool skips_nearest = j == i || state.topology.is_within(state.topology.exclusion, i, j);
      const glm::ivec3 first = -periods((reach + nearest) / side);
      const glm::ivec3 last = periods((reach - nearest) / side);
      for (int z = first.z; z <= last.z; ++z) {
        for (int y = first.y; y <= last.y; ++y) {
          for (int x = first.x; x <= last.x; ++x) {
            const Vec3 apart = nearest + side * Vec3(x, y, z);
            const float r2 = glm::dot(apart, apart);
            if (r2 < terms.reach2 && !(skips_nearest && (x | y | z) == 0)) visit(terms, apart, r2);
          }
        }
      }
    });
  }

 private:
  /// Rounded down, and small even if the state has stopped being finite.
  [[nodiscard]] BIOTOPE_HD static glm::ivec3 periods(Vec3 sides) {
    const auto one = [](float x) {
      return floorf(fminf(fmaxf(x, -4 * kMostImages), 4 * kMostImages));
    };
    return {one(sides.x), one(sides.y), one(sides.z)};
  }
};

template <class Pairs>
struct SumOverImages {
  static constexpr Index kGrain = 16;

  ImagePairs<Pairs> images;
  Vec3* forces;

  BIOTOPE_HD void operator()(Index i) const {
    Vec3 force(0);
    images.for_each(i, [&](const auto& terms, Vec3 apart, float r2) {
      force += apart * force_over_distance(terms, r2);
    });
    forces[i] = force;
  }
};

/// It meets each pair from both ends, and counts it twice.
template <class Pairs>
struct TotalsOverImages {
  ImagePairs<Pairs> images;

  BIOTOPE_HD ForceTotals operator()(Index i) const {
    ForceTotals totals;
    images.for_each(i, [&](const auto& terms, Vec3, float r2) {
      totals.merge({potential(terms, r2), coulomb_energy(terms, r2),
                    force_over_distance(terms, r2) * r2, 1});
    });
    return totals;
  }
};

template <class Backend>
class SmallBoxEngine final : public PairEngine {
 public:
  SmallBoxEngine(Backend& backend, const State& state, const ReachSummary& reaches)
      : backend_(backend),
        laws_(reaches.laws),
        reach_(reaches.longest_reach()),
        hash_(backend, state.count,
              {HashGrid::over(extents_of(state.box, reach_ / 4, reach_ / 2),
                              4 * size_t{state.count})}),
        forces_(backend, state.count),
        totals_(backend) {}

  [[nodiscard]] const ListCosts* list_costs() const override { return &kCosts; }

  const Index* order(const IntegratorStage& next, bool /*due*/) override {
    hash_.build(backend_, next.state.count, LocateInOneGrid{next.state});
    return hash_.view().order;
  }

  void open(const IntegratorStage& stage) override {
    unless_halted(backend_, "move", stage.halt_check, stage.state.count,
                  MoveBy<3>{stage, forces_.data()});
  }

  void evaluate(const IntegratorStage& stage) override {
    with_ewald_law(laws_, [&]<int, class Pairs>(const Pairs& pairs) {
      unless_halted(backend_, "forces", stage.halt_check, stage.state.count,
                    SumOverImages<Pairs>{images(stage, pairs), forces_.data()});
    });
    open(stage);
  }

  ForceTotals measure(const IntegratorStage& next) override {
    ForceTotals twice;
    with_ewald_law(laws_, [&]<int, class Pairs>(const Pairs& pairs) {
      twice = totals_(backend_, next.state.count, TotalsOverImages<Pairs>{images(next, pairs)});
    });
    return {twice.energy / 2, twice.coulomb / 2, twice.virial / 2, twice.pairs / 2};
  }

 private:
  static constexpr ListCosts kCosts{
      .rebuild = 0.5F, .blur = 0.3F, .skin_paid = 0.3F, .halts_are_free = Backend::kOnHost};

  template <class Pairs>
  [[nodiscard]] ImagePairs<Pairs> images(const IntegratorStage& stage, const Pairs& pairs) const {
    return {stage.state, pairs, hash_.view(), reach_, stage.halt_check.status};
  }

  Backend& backend_;
  PairLaws laws_;
  float reach_;
  SpatialHash hash_;
  Buffer<Vec3> forces_;
  Totals totals_;
};

}  // namespace biotope::particles
