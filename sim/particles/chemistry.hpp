// What a scene with bonds adds to the particles world: their columns, a reactor, and measures of
// molecules, strands and vesicles.
#pragma once

#include "sim/particles/metrics.hpp"
#include "sim/particles/reactions/reactor.hpp"
#include "sim/particles/reactions/sequences.hpp"
#include "sim/particles/structure.hpp"
#include "sim/view/display.hpp"

namespace biotope::particles {

template <class Backend>
class Chemistry {
 public:
  /// Adds its columns to the world's state.
  Chemistry(Backend& backend, Table& table, State& state, const Settings& settings,
            ReactionTotals reaction_totals)
      : backend_(backend),
        table_(table),
        state_(state),
        settings_(settings),
        bond_laws_(backend, laws_of(settings.bonds)),
        angle_laws_(backend, laws_of(settings.angles)),
        keys_(backend, table.capacity()),
        rows_(backend, table.capacity()),
        finder_(backend, table.capacity()),
        reactor_(backend, table, state, settings, reaction_totals),
        totals_(backend) {
    const uint32_t slots = settings.bond_slots();
    state.topology = Topology{.slots = slots,
                              .exclusion = settings.exclusion,
                              .partner = table.planes<uint32_t>("partner", slots),
                              .link = table.add_working<Index>("link", slots),
                              .bond_type = table.planes<uint32_t>("bond_type", slots),
                              .bond_laws = bond_laws_.data(),
                              .angle_laws = angle_laws_.data()};
    if (const uint32_t planes = settings.angle_planes(); planes > 0) {
      state.topology.angle_types = table.planes<uint32_t>("angle_types", planes);
    }
    state.formal_charge = table.column<float>("formal_charge");
    if (settings.membrane) vesicles_.emplace(backend, state.box, *settings.membrane);
  }

  /// At the start, and after an edit.
  void find_partners() {
    backend_.sort(state_.id, keys_.data(), rows_.data(), state_.count, 32);
    backend_.for_each("bonds", state_.count,
                      FindPartners{state_.topology, keys_.data(), rows_.data(), state_.count});
    backend_.for_each("bonds", state_.count, ShareCharge{state_});
  }

  /// Whatever is due at the end of this step. Returns whether the pair forces changed.
  bool after_step(uint64_t seed, uint64_t step, const ForceUpdates& updates) {
    const auto is_due = [step](uint64_t every) { return every > 0 && step % every == 0; };
    const auto [react_every, wash_every] = intervals();
    bool changed = is_due(react_every) && reactor_.react(seed, step, updates);
    if (is_due(wash_every)) {
      find_molecules();
      changed |= reactor_.wash_out(molecule(), seed, step, updates);
    }
    return changed;
  }

  /// The first step after this one that ends with reactions or flow, or else `latest`.
  [[nodiscard]] uint64_t next_due(uint64_t step, uint64_t latest) const {
    for (const uint64_t every : intervals()) {
      if (every > 0) latest = std::min(latest, round_up(step + 1, every));
    }
    return latest;
  }

  void retune() { reactor_.retune(); }

  ChemistryTotals measure() {
    const Strands strands = reactor_.strands();
    return {find_molecules(),
            settings_.backbone ? totals_(backend_, state_.count, StrandAt{strands}).of[0] : 0,
            vesicles_ ? vesicles_->count(backend_, state_, strands) : VesicleTotals{}};
  }

  /// Brings the "molecule" column up to date.
  MoleculeTotals find_molecules() { return finder_.find(state_, molecule()); }

  /// The formula of an atom's molecule, and a mark on each of its first few hundred atoms.
  Inspection inspect(Index row) {
    constexpr Index kMostMarks = 512;
    find_molecules();
    const Buffer<uint32_t> atoms(backend_, settings_.species.size() + 1);
    const Buffer<uint8_t> flags(backend_, state_.count);
    uint32_t* total = atoms.data() + settings_.species.size();
    backend_.for_each("molecules", state_.count,
                      TallyMolecule{state_, molecule(), row, atoms.data(), flags.data()});
    backend_.select(flags.data(), rows_.data(), total, state_.count);
    std::vector<uint32_t> counts = atoms.download();
    const Buffer<Ball> marks(backend_, std::min(counts.back(), kMostMarks));
    backend_.for_each("molecules", static_cast<Index>(marks.size()),
                      MarkAtom{state_, rows_.data(), marks.data()});
    counts.pop_back();
    std::vector<std::string> names(counts.size());
    std::ranges::transform(settings_.species, names.begin(), &Species::name);
    Inspection inspection{{{"formula", formula_of(counts, names)}}, {}, marks.download()};
    if (settings_.backbone) inspection.facts.emplace_back("sequence", sequence_at(row));
    return inspection;
  }

  [[nodiscard]] const ReactionTotals& reaction_totals() const { return reactor_.totals(); }

 private:
  [[nodiscard]] uint32_t* molecule() const { return table_.column<uint32_t>("molecule"); }

  /// Between rounds of reactions, and of washing out; 0 for none.
  [[nodiscard]] std::array<uint64_t, 2> intervals() const {
    return {settings_.has_reactions() ? settings_.reaction_every : 0,
            settings_.washout > 0 ? settings_.washout_every : 0};
  }

  std::string sequence_at(Index row) {
    const Buffer<uint32_t> codes(backend_, kLongestSequence + 1);
    backend_.for_each("molecules", 1, ReadSequence{state_, reactor_.strands(), row, codes.data()});
    return sequence_of(codes.download(), settings_);
  }

  template <class Type>
  static auto laws_of(const std::vector<Type>& types) {
    std::vector<decltype(Type::law)> laws(types.size());
    std::ranges::transform(types, laws.begin(), &Type::law);
    return laws;
  }

  Backend& backend_;
  const Table& table_;
  const State& state_;
  const Settings& settings_;
  Buffer<BondLaw> bond_laws_;
  Buffer<AngleLaw> angle_laws_;
  Buffer<uint32_t> keys_;
  Buffer<Index> rows_;
  MoleculeFinder<Backend> finder_;
  Reactor<Backend> reactor_;
  Totals totals_;
  std::optional<VesicleCounter> vesicles_;
};

}  // namespace biotope::particles
