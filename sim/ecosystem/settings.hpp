#pragma once

#include <array>
#include <string>
#include <vector>

#include "sim/ecosystem/jar.hpp"
#include "sim/engine/world_type.hpp"
#include "sim/view/colour.hpp"

namespace biotope::ecosystem {

/// The key of a tactic, or "memory": also the name of its column.
const char* trait_name(uint32_t trait);

inline constexpr const char* kCompass[kDirections] = {"east", "north-east", "north-west",
                                                      "west", "south-west", "south-east"};

/// In plots and on its brush.
inline constexpr uint32_t kFertilizerColour = 0xB08D62;

struct Species {
  std::string name;
  Colour colour;
  double share = 0;  ///< Of the cells at the start.
  uint32_t start_mass = 0;
};

struct Settings {
  enum class Pattern : uint8_t { kHill, kNoise, kFlat };

  Grid grid;
  Pattern pattern = Pattern::kHill;
  uint64_t fertilizer_peak = 0;
  double patch_size = 0;
  double fertile_share = 1;
  uint32_t runoff = 0;  ///< A share of 2^32.
  bool memory = false;
  std::vector<Species> species;  ///< Code 1 first.
  Rules rules;

  static Settings declare(Parameters& parameters);

  /// Whether the cells have a column for it.
  [[nodiscard]] bool has_trait(uint32_t trait) const;

  [[nodiscard]] bool inherits(uint32_t code, uint32_t tactic) const {
    return has_bit(rules.inherited[code], tactic);
  }

  [[nodiscard]] bool thinks(uint32_t code) const { return (rules.habits[code] & kThinks) != 0; }
  [[nodiscard]] bool has_brains() const;
  [[nodiscard]] bool has_runoff() const { return fertile_share < 1; }

  /// The codes from the lightest species to the heaviest, which is usually up the food chain.
  [[nodiscard]] std::vector<uint32_t> codes_by_mass() const;

  /// What a trait is in an agent that has no parent.
  [[nodiscard]] uint32_t first_trait(uint32_t code, uint32_t trait) const {
    return trait == kMemory ? 0 : rules.tactics[trait][code];
  }
};

extern const WorldType kWorldType;

}  // namespace biotope::ecosystem
