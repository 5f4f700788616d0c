// The books of a world with bonds.
#pragma once

#include "sim/engine/snapshot.hpp"

namespace biotope::particles {

/// What reactions have done since the start.
struct ReactionTotals {
  double released = 0;  ///< Energy that left the particles; negative if they took it in.
  uint64_t formed = 0;
  uint64_t broken = 0;

  static ReactionTotals from(const TableData& table);
  [[nodiscard]] TableData table() const;
};

/// Such as "H2 O", from the number of atoms of each of the species.
std::string formula_of(std::span<const uint32_t> atoms, std::span<const std::string> species);

/// The table "formulas": the commonest, by the particles' "molecule" column.
TableData commonest_formulas(const TableData& particles);

}  // namespace biotope::particles
