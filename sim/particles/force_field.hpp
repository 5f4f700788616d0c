// Works out which forces a scene has: the form of its pair law, Ewald's parameters, and the terms.
#pragma once

#include "sim/particles/bonded.hpp"
#include "sim/particles/checks.hpp"
#include "sim/particles/ewald/mesh.hpp"
#include "sim/particles/fields.hpp"
#include "sim/particles/metrics.hpp"
#include "sim/particles/pair_coefficients.hpp"
#include "sim/particles/tree/term.hpp"

namespace biotope::particles {

template <class Backend>
class ForceField {
 public:
  /// Ewald's parameters are reviewed at each multiple of this many steps.
  static constexpr uint64_t kReviewEvery = 512;

  /// The state and the settings belong to the world. `stored` is Ewald's table, or null.
  ForceField(Backend& backend, State& state, const Settings& settings, const TableData* stored)
      : backend_(backend),
        state_(state),
        settings_(settings),
        coefficients_(backend, settings),
        term_force_(backend),
        samples_(backend),
        totals_(backend),
        notices_(table_warnings(settings)) {
    if (stored != nullptr && has_ewald()) ewald_ = EwaldChoice::from(*stored);
  }

  [[nodiscard]] bool has_ewald() const { return settings_.law.cutoff == Cutoff::kEwald; }
  [[nodiscard]] bool has_tree() const { return settings_.law.cutoff == Cutoff::kTree; }

  /// Before the first step: a stored choice stands, so that the run goes on as it would have.
  const ReachSummary& start() {
    if (has_ewald() && ewald_)
      notices_.push_back(ewald_->report(settings_.ewald, measure_system()));
    if (has_ewald() && !ewald_) review();
    const ChargeSums charges = charge_sums();
    if (auto notice = net_charge_notice(settings_, charges)) notices_.push_back(*notice);
    return assemble();
  }

  /// Chooses Ewald's parameters again, if the particles have changed much or `anew` is set. Returns
  /// whether they changed, in which case `assemble` must follow.
  bool review(bool anew = false) {
    if (!has_ewald()) return false;
    const EwaldSystem system = measure_system();
    if (ewald_ && !anew && !ewald_->is_outdated(system)) return false;
    const EwaldChoice chosen{choose_parameters(settings_.ewald, system),
                             EwaldChoice::strictness_of(system)};
    const bool changed = !ewald_ || chosen.parameters != ewald_->parameters;
    ewald_ = chosen;
    if (changed) notices_.push_back(chosen.report(settings_.ewald, system));
    return changed;
  }

  /// After the laws or the particles themselves have changed.
  const ReachSummary& assemble() {
    state_.least_extent = ewald_ ? ewald_->parameters.cutoff / 2 : 0;
    ReachSummary reaches = measure_reaches();
    check_box(state_.box, reaches);
    if (ewald_)
      check_mesh_fits(static_cast<size_t>(ewald_->parameters.points()), backend_.free_bytes());
    reaches_ = reaches;
    list_terms();
    return reaches_;
  }

  /// After only species have changed. Terms are kept if they can be, as freeing one drops all
  /// graphs.
  const ReachSummary& take_new_species() {
    const ReachSummary reaches = measure_reaches();
    return reaches.has_bounds_of(reaches_) ? reaches_ = reaches : assemble();
  }

  [[nodiscard]] const ReachSummary& reaches() const { return reaches_; }
  [[nodiscard]] const ForceTerms& terms() const { return terms_; }
  [[nodiscard]] const std::optional<EwaldChoice>& ewald() const { return ewald_; }
  std::vector<std::string> take_notices() { return std::exchange(notices_, {}); }

 private:
  ChargeSums charge_sums() { return totals_(backend_, state_.count, ChargeSumsOf{state_.charge}); }

  EwaldSystem measure_system() {
    const float extent = std::exchange(state_.least_extent, 0.0F);
    const double short_reach = measure_reaches().typical_reach();
    state_.least_extent = extent;
    backend_.for_each("prepare", state_.count, Prepare{state_});
    return measure_charges(backend_, state_, charge_sums(), settings_.law.min_distance, short_reach,
                           samples_);
  }

  ReachSummary measure_reaches() {
    backend_.for_each("prepare", state_.count, Prepare{state_});
    // Ewald's cutoff is in the extents, and does not grow with charge.
    ReachSummary reaches{
        {has_ewald() || has_tree() ? settings_.law.without_coulomb() : settings_.law}};
    const auto range_of = [&](const State& state, uint32_t level) {
      return totals_(backend_, state.count, TraitRangeOfLevel{state, reaches.levels, level});
    };
    reaches.all = range_of(state_, TraitRangeOfLevel::kAll);
    if (state_.count > 0) reaches.levels.shortest = reaches.all.least_reach;
    for (uint32_t level = 0; level <= reaches.levels.level_of(reaches.all.most); ++level) {
      reaches.of_level[level] = range_of(state_, level);
    }
    if (const auto moved = settings_.most_charge_moved()) {
      reaches.allow_for_charge(totals_(backend_, state_.count, FormalChargeOf{state_}).size +
                               *moved);
    }

    State by_diameter = state_;
    by_diameter.extent = state_.diameter;
    const TraitRange cores = state_.extent == state_.diameter
                                 ? reaches.all
                                 : range_of(by_diameter, TraitRangeOfLevel::kAll);
    PairLaws& laws = reaches.laws;
    laws = PairLaws{settings_.law, settings_.contacts, coefficients_.lennard_jones(settings_),
                    coefficients_.tabulated(settings_)};
    if (cores.least.diameter == cores.most.diameter) laws.common_diameter = cores.most.diameter;
    if (reaches.all.least.root == reaches.all.most.root) laws.common_root = reaches.all.most.root;
    if (ewald_) {
      laws.ewald = ScreenedCoulomb{settings_.law.coulomb_constant, ewald_->parameters.splitting,
                                   ewald_->parameters.cutoff};
    }
    if (has_tree()) laws.leave_coulomb_out(cores.least.diameter, cores.most.diameter);
    return reaches;
  }

  void list_terms() {
    terms_.clear();
    if (state_.topology.slots > 0) add_gathered("bonds", BondsAndAngles{});
    if (ewald_) {
      const float root = reaches_.all.most.root;
      const MeshPlan plan(ewald_->parameters, state_.box, settings_.law.coulomb_constant,
                          state_.count, root * root);
      terms_.push_back(make_mesh_term(backend_, plan));
      if (state_.topology.exclusion != Exclusion::kNone) {
        add_gathered("exclusions", ExcludedPairs<SmoothCoulomb>{{*reaches_.laws.ewald}});
      }
    }
    if (has_tree() && state_.count > 0 && settings_.law.coulomb_constant != 0) {
      const SoftenedCoulomb kernel(settings_.law.coulomb_constant, settings_.tree.softening,
                                   reaches_.laws.common_floor);
      terms_.push_back(
          std::make_unique<TreeTerm<Backend>>(backend_, state_, kernel, settings_.tree.accuracy));
    }
    const Fields& fields = settings_.fields;
    if (fields.electric != Vec3(0) || fields.trap != Vec3(0) || settings_.has_applied_force) {
      add_gathered("fields", ExternalForces{fields.electric, fields.trap});
    }
    const size_t stride = state_.position.stride;
    const size_t size = stride * static_cast<size_t>(state_.box.dimensions);
    state_.term_force =
        terms_.empty() ? Planes<float>{} : Planes<float>{term_force_.reserve(size), stride};
  }

  template <class Law>
  void add_gathered(const char* stage_name, const Law& law) {
    terms_.push_back(std::make_unique<GatheredTerm<Backend, Law>>(backend_, stage_name, law));
  }

  Backend& backend_;
  State& state_;
  const Settings& settings_;
  PairCoefficients coefficients_;
  std::optional<EwaldChoice> ewald_;
  ReachSummary reaches_;
  ForceTerms terms_;
  Buffer<float> term_force_;
  Buffer<FieldSample> samples_;
  Totals totals_;
  std::vector<std::string> notices_;
};

}  // namespace biotope::particles
