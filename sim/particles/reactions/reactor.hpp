// All that changes atoms and bonds between steps: bond types that join and break, rules, and flow.
#pragma once

#include <algorithm>
#include <functional>

#include "sim/particles/bonded.hpp"
#include "sim/particles/formulas.hpp"
#include "sim/particles/kinetics.hpp"
#include "sim/particles/links.hpp"
#include "sim/particles/reactions/joins.hpp"
#include "sim/particles/reactions/rules.hpp"
#include "sim/particles/reactions/washout.hpp"
#include "sim/particles/settings.hpp"

namespace biotope::particles {

/// What a reactor needs of its world.
struct ForceUpdates {
  std::function<double()> potential_energy;
  std::function<void()> after_new_bonds;    ///< With other charges or exclusions.
  std::function<void()> after_new_species;  ///< Whose reaches may be other too.
};

/// The atoms whose bonded forces a round may change.
struct Affected {
  const uint64_t* claims;  ///< Those that a proposal has claimed, or all if this is null.

  [[nodiscard]] BIOTOPE_HD bool has(Index i) const {
    return claims == nullptr || claims[i] != Proposal::kUnclaimed;
  }
};

/// Adds the bonds' forces to those of the last step, or takes them away.
struct ShiftBondedForce {
  State state;
  Affected affected;
  float sign;

  BIOTOPE_HD void operator()(Index i) const {
    if (!affected.has(i)) return;
    const Vec3 force = sign * BondsAndAngles::force(state, i);
    ForceColumn{state.force, state.box.dimensions, false}.add(i, force);
  }
};

struct BondedTotalsAt {
  State state;
  Affected affected;

  BIOTOPE_HD ForceTotals operator()(Index i) const {
    return affected.has(i) ? BondsAndAngles::totals(state, i) : ForceTotals{};
  }
};

template <class Backend>
class Reactor {
 public:
  Reactor(Backend& backend, const Table& table, const State& state, const Settings& settings,
          ReactionTotals totals)
      : backend_(backend),
        table_(table),
        state_(state),
        settings_(settings),
        books_(totals),
        joins_(backend, settings.joins),
        fresh_(backend, settings.fresh_atoms()),
        picks_(backend, settings.joins_or_breaks() ? table.capacity() : 0),
        totals_(backend) {
    for (const BondType& bond : settings.bonds) join_reach_ = max(join_reach_, bond.law.forms_at);
    if (join_reach_ > 0) {
      const auto extents = extents_of(state.box, join_reach_, 2 * join_reach_);
      hash_.emplace(backend, table.capacity(),
                    std::vector{HashGrid::over(extents, table.capacity())});
    }
    if (settings.has_rules()) {
      rules_.emplace(backend, settings.rule_book, state.box, table.capacity());
    }
  }

  void retune() {
    fresh_.upload(settings_.fresh_atoms());
    if (rules_) rules_->retune(settings_.rule_book);
  }

  /// Runs a round of reactions, and returns whether the pair forces changed. Whatever the potential
  /// energy loses is booked as released.
  bool react(uint64_t seed, uint64_t step, const ForceUpdates& updates) {
    const Device::ProfileScope stage(backend_, "reactions");
    Change change{updates, settings_.reactions_change_pairs()};
    if (settings_.joins_or_breaks()) join_and_break(change);
    if (rules_) follow_rules(seed, step, change);
    return finish(change);
  }

  /// Likewise. `molecule` must be up to date.
  bool wash_out(const uint32_t* molecule, uint64_t seed, uint64_t step,
                const ForceUpdates& updates) {
    const Device::ProfileScope stage(backend_, "washout");
    const double time = static_cast<double>(settings_.washout_every) * settings_.dt;
    const Outflow outflow{molecule, seed, step,
                          static_cast<float>(-std::expm1(-settings_.washout * time))};
    const auto leaving = totals_(backend_, state_.count, LeavingAt{outflow, state_.topology});
    if (leaving.of[0] == 0) return false;
    Change change{updates, true, true};
    begin(change);
    backend_.for_each("reactions", state_.count, WashOut{outflow, atoms()});
    books_.broken += leaving.of[1] / 2;
    return finish(change);
  }

  [[nodiscard]] const ReactionTotals& totals() const { return books_; }

  [[nodiscard]] Strands strands() const {
    if (!settings_.backbone) return {};
    return Strands{*settings_.backbone, table_.column<uint32_t>("parent"),
                   table_.column<uint32_t>("born_at")};
  }

 private:
  /// If no pair force can change, only the bonds' forces are worked out again, and lists stay.
  struct Change {
    const ForceUpdates& updates;
    bool touches_pairs;
    bool touches_species = false;
    std::optional<double> energy_before{};
  };

  [[nodiscard]] ReactingAtoms atoms() const {
    return {state_, rules_ ? table_.column<uint32_t>("state") : nullptr, strands(), fresh_.data()};
  }

  /// A rule's bond acts only on its own two atoms, unless it is the arm of an angle.
  [[nodiscard]] Affected affected() const {
    const bool local =
        rules_ && !settings_.joins_or_breaks() && state_.topology.angle_types.data == nullptr;
    return Affected{local ? rules_->claims() : nullptr};
  }

  double bonded_energy() {
    return totals_(backend_, state_.count, BondedTotalsAt{state_, affected()}).energy;
  }

  /// Before the first write to a bond or a species.
  void begin(Change& change) {
    if (change.energy_before) return;
    change.energy_before =
        change.touches_pairs ? change.updates.potential_energy() : bonded_energy();
    if (!change.touches_pairs)
      backend_.for_each("reactions", state_.count, ShiftBondedForce{state_, affected(), -1});
  }

  bool finish(const Change& change) {
    if (!change.energy_before) return false;
    if (!change.touches_pairs) {
      backend_.for_each("reactions", state_.count, ShiftBondedForce{state_, affected(), 1});
      books_.released += *change.energy_before - bonded_energy();
      return false;
    }
    backend_.for_each("reactions", state_.count, ShareCharge{state_});
    backend_.for_each("reactions", state_.count, Prepare{state_});
    (change.touches_species ? change.updates.after_new_species : change.updates.after_new_bonds)();
    books_.released += *change.energy_before - change.updates.potential_energy();
    return true;
  }

  void join_and_break(Change& change) {
    const Reactants reactants{state_, joins_.data(),
                              static_cast<uint32_t>(settings_.species.size()), picks_.data()};
    if (hash_) {
      hash_->build(backend_, state_.count, LocateFreeAtom{state_});
      const float reach = 1.00001F * join_reach_ + state_.box.wrapping_error();
      backend_.for_each("reactions", state_.count, PickPartner{reactants, hash_->view(), reach});
    } else {
      picks_.fill_bytes(0xFF);
    }
    const BondEnds ends = totals_(backend_, state_.count, ChangesAt{reactants});
    if (ends.of[0] + ends.of[1] == 0) return;
    begin(change);
    backend_.for_each("reactions", state_.count, React{reactants});
    books_.formed += ends.of[0] / 2;
    books_.broken += ends.of[1] / 2;
  }

  void follow_rules(uint64_t seed, uint64_t step, Change& change) {
    const RuleOutcome outcome = rules_->propose(atoms(), seed, step, coldness());
    if (outcome.reactions == 0) return;
    if (outcome.formed + outcome.broken + outcome.conversions > 0) begin(change);
    change.touches_species = outcome.conversions > 0;
    rules_->apply();
    books_.formed += outcome.formed;
    books_.broken += outcome.broken;
    books_.by_rules += outcome.reactions;
    books_.births += outcome.births;
    if (outcome.births > 0) books_.true_copies += rules_->count_true_copies();
  }

  /// 1 / kT, at the temperature that the particles have, if a rule asks.
  float coldness() {
    const auto is_activated = [](const ReactionRule& rule) { return rule.activation_energy > 0; };
    if (std::ranges::none_of(settings_.rule_book.rules, is_activated)) return 0;
    const double kinetic =
        totals_(backend_, state_.count, KineticsOf{state_}).energy * settings_.units.kinetic;
    const double freedom = double{1} * state_.count * state_.box.dimensions;
    return static_cast<float>(freedom / max(2 * kinetic, 1e-20));
  }

  Backend& backend_;
  const Table& table_;
  const State& state_;
  const Settings& settings_;
  ReactionTotals books_;
  Buffer<uint32_t> joins_;
  Buffer<FreshAtom> fresh_;
  Buffer<Index> picks_;
  Totals totals_;
  float join_reach_ = 0;
  std::optional<SpatialHash> hash_;
  std::optional<RuleEngine<Backend>> rules_;
};

}  // namespace biotope::particles
