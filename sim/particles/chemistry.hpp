// What a scene with bonds adds to the particles world: their columns, reactions and a reach
// summary.
#pragma once

#include "sim/particles/components.hpp"
#include "sim/particles/formulas.hpp"
#include "sim/particles/grids.hpp"
#include "sim/particles/links.hpp"
#include "sim/particles/reactions.hpp"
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
        state_(state),
        settings_(settings),
        reaction_totals_(reaction_totals),
        molecule_(table.column<uint32_t>("molecule")),
        bond_laws_(backend, laws_of(settings.bonds)),
        angle_laws_(backend, laws_of(settings.angles)),
        joins_(backend, settings.joins),
        keys_(backend, table.capacity()),
        rows_(backend, table.capacity()),
        components_(backend, table.capacity()),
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
    for (const BondType& bond : settings.bonds) reach_ = max(reach_, bond.law.forms_at);
    if (reach_ > 0) {
      const auto grid = HashGrid::over(extents_of(state.box, reach_, 2 * reach_), table.capacity());
      hash_.emplace(backend, table.capacity(), std::vector{grid});
    }
  }

  /// At the start, and after an edit.
  void find_partners() {
    backend_.sort(state_.id, keys_.data(), rows_.data(), state_.count, 32);
    backend_.for_each("bonds", state_.count,
                      FindPartners{state_.topology, keys_.data(), rows_.data(), state_.count});
    backend_.for_each("bonds", state_.count, ShareCharge{state_});
  }

  /// Runs a round of reactions, and returns whether it changed anything. If so, `refresh` must
  /// bring the forces up to date, and whatever the potential energy loses meanwhile is booked as
  /// released.
  template <class PotentialEnergy, class Refresh>
  bool react(const PotentialEnergy& potential_energy, const Refresh& refresh) {
    const Device::ProfileScope stage(backend_, "reactions");
    const Reactants reactants{state_, joins_.data(),
                              static_cast<uint32_t>(settings_.species.size()), rows_.data()};
    if (hash_) {
      hash_->build(backend_, state_.count, LocateFreeAtom{state_});
      const float reach = 1.00001F * reach_ + state_.box.wrapping_error();
      backend_.for_each("reactions", state_.count, PickPartner{reactants, hash_->view(), reach});
    } else {
      rows_.fill_bytes(0xFF);
    }
    const BondEnds ends = totals_(backend_, state_.count, ChangesAt{reactants});
    if (ends.of[0] + ends.of[1] == 0) return false;

    const double before = potential_energy();
    backend_.for_each("reactions", state_.count, React{reactants});
    backend_.for_each("reactions", state_.count, ShareCharge{state_});
    backend_.for_each("reactions", state_.count, Prepare{state_});
    refresh();
    reaction_totals_.released += before - potential_energy();
    reaction_totals_.formed += ends.of[0] / 2;
    reaction_totals_.broken += ends.of[1] / 2;
    return true;
  }

  /// Brings the "molecule" column up to date.
  MoleculeTotals find_molecules() { return components_.find(state_, molecule_); }

  /// The formula of an atom's molecule, and a mark on each of its first few hundred atoms.
  Inspection inspect(Index row) {
    constexpr Index kMostMarks = 512;
    find_molecules();
    const Buffer<uint32_t> atoms(backend_, settings_.species.size() + 1);
    const Buffer<uint8_t> flags(backend_, state_.count);
    uint32_t* total = atoms.data() + settings_.species.size();
    backend_.for_each("molecules", state_.count,
                      TallyMolecule{state_, molecule_, row, atoms.data(), flags.data()});
    backend_.select(flags.data(), rows_.data(), total, state_.count);
    std::vector<uint32_t> counts = atoms.download();
    const Buffer<Ball> marks(backend_, std::min(counts.back(), kMostMarks));
    backend_.for_each("molecules", static_cast<Index>(marks.size()),
                      MarkAtom{state_, rows_.data(), marks.data()});
    counts.pop_back();
    std::vector<std::string> names(counts.size());
    std::ranges::transform(settings_.species, names.begin(), &Species::name);
    return {{{"formula", formula_of(counts, names)}}, {}, marks.download()};
  }

  [[nodiscard]] const ReactionTotals& reaction_totals() const { return reaction_totals_; }

 private:
  template <class Type>
  static auto laws_of(const std::vector<Type>& types) {
    std::vector<decltype(Type::law)> laws(types.size());
    std::ranges::transform(types, laws.begin(), &Type::law);
    return laws;
  }

  Backend& backend_;
  const State& state_;
  const Settings& settings_;
  ReactionTotals reaction_totals_;
  uint32_t* molecule_;
  Buffer<BondLaw> bond_laws_;
  Buffer<AngleLaw> angle_laws_;
  Buffer<uint32_t> joins_;
  Buffer<uint32_t> keys_;
  Buffer<Index> rows_;
  Components<Backend> components_;
  Totals totals_;
  float reach_ = 0;  ///< Of any reaction that forms a bond.
  std::optional<SpatialHash> hash_;
};

}  // namespace biotope::particles
