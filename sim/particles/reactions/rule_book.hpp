// A scene's reaction rules, as tables that a kernel can read.
#pragma once

#include <array>
#include <vector>

#include "sim/engine/portable.hpp"

namespace biotope::particles {

/// A bit for each rule, in order of name.
using RuleSet = uint64_t;

inline constexpr size_t kMostRules = 64;
inline constexpr uint32_t kMostStates = 256;

/// The rules in which an atom of some species, or in some state, can take each part.
struct Roles {
  RuleSet first = 0;
  RuleSet second = 0;
  RuleSet catalyst = 0;
};

/// What a reaction makes of one of its two atoms.
struct Product {
  static constexpr uint32_t kUnchanged = ~0U;

  uint32_t species = kUnchanged;
  uint32_t state = kUnchanged;

  bool operator==(const Product&) const = default;
};

struct ReactionRule {
  Product first;
  Product second;
  bool bonded_before = false;
  bool bonded_after = false;
  bool same_species = false;
  bool is_birth = false;
  uint32_t bond_type = 0;
  uint32_t bonds_apart = 0;  ///< 0 for any.
  uint32_t least_ring = 3;
  float within = 0;
  float catalyst_within = 0;  ///< 0 if it needs none.
  float probability = 1;
  float activation_energy = 0;

  [[nodiscard]] BIOTOPE_HD bool converts() const {
    return first.species != Product::kUnchanged || second.species != Product::kUnchanged;
  }
};

struct RuleBook {
  std::vector<ReactionRule> rules;
  std::vector<Roles> of_species;
  std::array<Roles, kMostStates> of_state{};
  RuleSet on_bonds = 0;  ///< The rules for atoms that are bonded.
  RuleSet making_bonds = 0;
  uint32_t states = 1;  ///< One more than the highest that the scene names.
};

/// What an atom takes from its species when a reaction or the inflow makes it.
struct FreshAtom {
  float charge;
  float mass;
  float diameter;
  uint32_t state;
  float feed_up_to;  ///< The share of the inflow that this species and the earlier ones have.
};

}  // namespace biotope::particles
