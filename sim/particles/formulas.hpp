// The books of a world with bonds.
#pragma once

#include "sim/engine/snapshot.hpp"

namespace biotope::particles {

/// What reactions have done since the start.
struct ReactionTotals {
  double released = 0;  ///< Energy that left the particles; negative if they took it in.
  uint64_t formed = 0;
  uint64_t broken = 0;

  // These are stored only in a scene with rules.
  uint64_t by_rules = 0;
  uint64_t births = 0;
  uint64_t true_copies = 0;

  static ReactionTotals from(const TableData& table);
  [[nodiscard]] TableData table(bool with_rules) const;
};

/// How many things of one formula or sequence there are, and the atoms in each.
struct Tally {
  std::string name;
  uint32_t count;
  uint32_t atoms;
};

/// The hundred commonest, as a table that is called `kind` + "s", with the columns `kind`, `things`
/// and "atoms".
TableData table_of_commonest(const std::string& kind, const std::string& things,
                             std::vector<Tally> tallies);

/// Such as "H2 O", from the number of atoms of each of the species.
std::string formula_of(std::span<const uint32_t> atoms, std::span<const std::string> species);

/// The table "formulas": the commonest, by the particles' "molecule" column.
TableData commonest_formulas(const TableData& particles);

}  // namespace biotope::particles
