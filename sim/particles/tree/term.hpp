// Coulomb's force between all pairs, by the tree code of Barnes and Hut (Nature 324, 446, 1986).
//
// Nothing is kept between evaluations, so forces follow from the positions alone. The tolerance of
// the opening rule comes from the mean field, which a coarse walk of a few groups samples.
#pragma once

#include "sim/particles/exclusions.hpp"
#include "sim/particles/tree/walk.hpp"

namespace biotope::particles {

/// The force on the particle that is point k, without its excluded pairs.
struct TreeForce {
  State state;
  const Index* order;
  const Point* fields;
  ExcludedPairs<SoftenedCoulomb> excluded;

  BIOTOPE_HD Vec3 operator()(Index k) const {
    const Index i = order[k];
    const Vec3 force = fields[k].position() * (excluded.law.coulomb_constant * state.charge[i]);
    return has_exclusions() ? force + excluded.force(state, i) : force;
  }

  [[nodiscard]] BIOTOPE_HD bool has_exclusions() const {
    return state.topology.exclusion != Exclusion::kNone;
  }
};

struct SampledField {
  TreeForce force;
  Index group_stride;

  BIOTOPE_HD FieldSums operator()(Index sampled) const {
    const Index k = sampled / kTreeGroup * group_stride * kTreeGroup + sampled % kTreeGroup;
    if (k >= force.state.count) return {};
    const float coupling = force.excluded.law.coulomb_constant * force.state.charge[force.order[k]];
    return {{sqrtf(glm::length(force(k)) * fabsf(coupling)), fabsf(coupling)}};
  }
};

struct AddTreeForce {
  TreeForce force;
  ForceColumn column;

  BIOTOPE_HD void operator()(Index k) const { column.add(force.order[k], force(k)); }
};

struct TreeTotals {
  TreeForce force;
  Vec3 centre;

  BIOTOPE_HD ForceTotals operator()(Index k) const {
    const State& state = force.state;
    const Index i = force.order[k];
    const Point field = force.fields[k];
    const double coupling = double{force.excluded.law.coulomb_constant} * state.charge[i];
    const double energy = coupling * field.w / 2;
    const float moment = glm::dot(field.position(), state.at(state.probe, i) - centre);
    ForceTotals totals{energy, energy, coupling * moment};
    if (force.has_exclusions()) totals.merge(force.excluded.totals(state, i));
    return totals;
  }
};

template <class Backend>
class TreeTerm final : public ForceTerm {
 public:
  TreeTerm(Backend& backend, const State& state, const SoftenedCoulomb& kernel, float accuracy)
      : backend_(backend),
        rule_(kernel, accuracy),
        // A walk's work grows as the accuracy to the power of -3/5.
        groups_at_once_(static_cast<Index>(8192 * std::pow(accuracy / 1e-3, 0.6))),
        tree_(backend, state),
        blocks_(backend, state.count / (BlockPyramid::kFan - 1)),
        cells_(backend, Octree::most_cells(state.count)),
        fields_(backend, state.count),
        sample_(backend, 1),
        totals_(backend) {}

  void add_forces(const State& state, const HaltCheck& halt_check, ForceColumn column) override {
    if (Backend::kOnHost && halt_check.halted()) return;
    evaluate(state, false);
    unless_halted(backend_, "tree walk", halt_check, state.count,
                  AddTreeForce{force(state), column});
  }

  ForceTotals measure(const State& state) override {
    evaluate(state, true);
    return totals_(backend_, state.count, TreeTotals{force(state), tree_.view().code.centre});
  }

 private:
  static constexpr Index kSampledGroups = 32;

  void evaluate(const State& state, bool with_potential) {
    tree_.build(backend_, state);
    const OctreeView tree = tree_.view();
    const BlockPyramid pyramid{tree.points, tree.count, blocks_.data()};
    const auto for_each_cell = [&](const char* stage_name, const auto& rule) {
      backend_.for_each_counted(stage_name, tree.cell_count, Octree::most_cells(tree.count), rule);
    };
    sum_blocks(backend_, pyramid);
    for_each_cell("multipoles", SumCell{tree.links, pyramid, rule_, cells_.data()});

    TreeWalk walk{.cells = cells_.data(),
                  .points = tree.points,
                  .count = tree.count,
                  .kernel = rule_.kernel,
                  .group_stride = max(tree.count / kTreeGroup / kSampledGroups, Index{1}),
                  .with_potential = false,
                  .fields = fields_.data()};
    walk_tree(backend_, walk, groups_at_once_);
    backend_.reduce("tree opening", walk.groups() * kTreeGroup,
                    SampledField{force(state), walk.group_stride}, sample_.data());
    for_each_cell("tree opening", SetOpeningDistance{rule_, sample_.data(), cells_.data()});

    walk.group_stride = 1;
    walk.with_potential = with_potential;
    walk_tree(backend_, walk, groups_at_once_);
  }

  [[nodiscard]] TreeForce force(const State& state) const {
    return {state, tree_.view().order, fields_.data(), {rule_.kernel}};
  }

  Backend& backend_;
  OpeningRule rule_;
  Index groups_at_once_;
  Octree tree_;
  Buffer<Multipoles> blocks_;
  Buffer<TreeCell> cells_;
  Buffer<Point> fields_;
  Buffer<FieldSums> sample_;
  Totals totals_;
};

}  // namespace biotope::particles
