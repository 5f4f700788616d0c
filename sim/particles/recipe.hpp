// The things that a scene with chemistry names, as they are once its keys have been read.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "sim/particles/topology.hpp"

namespace biotope::particles {

struct BondType {
  std::string name;
  BondLaw law{};
  std::vector<double> types{};  ///< Its number in a LAMMPS data file, if it has one.
};

struct AngleType {
  std::string name;
  AngleLaw law{};
  std::vector<double> types{};
};

struct Bond {
  Index from;
  Index to;
  uint32_t type;
  bool as_if_reacted = false;  ///< Whether its ends get their species' angles with earlier bonds.

  [[nodiscard]] std::array<Index, 2> atoms() const { return {from, to}; }
};

struct Angle {
  Index from;
  Index corner;
  Index to;
  uint32_t type;

  [[nodiscard]] std::array<Index, 3> atoms() const { return {from, corner, to}; }
};

struct AtomState {
  Index atom;
  uint32_t state;
};

struct Structure {
  std::vector<Bond> bonds;
  std::vector<Angle> angles;
  std::vector<AtomState> states{};  ///< Of the atoms that are not in their species' state.

  /// Adds another's, whose atoms follow from `first` on.
  void append(const Structure& other, Index first) {
    for (const Bond& bond : other.bonds) {
      bonds.push_back({bond.from + first, bond.to + first, bond.type, bond.as_if_reacted});
    }
    for (const Angle& angle : other.angles) {
      angles.push_back({angle.from + first, angle.corner + first, angle.to + first, angle.type});
    }
    for (const AtomState& one : other.states) states.push_back({one.atom + first, one.state});
  }
};

/// Atoms with their bonds and angles: one molecule, or all that a world starts with.
struct Atoms {
  std::vector<uint32_t> species;
  std::vector<Vec3> positions;
  Structure structure;

  [[nodiscard]] Index count() const { return static_cast<Index>(species.size()); }

  /// Adds another's atoms at these positions.
  void append(const Atoms& other, std::span<const Vec3> at) {
    structure.append(other.structure, count());
    species.insert(species.end(), other.species.begin(), other.species.end());
    positions.insert(positions.end(), at.begin(), at.end());
  }
};

/// In the order in which they are placed.
enum class Place : uint8_t { kShell, kInside, kScattered };

struct Molecule {
  std::string name;
  Atoms atoms{};
  uint32_t link = 0;  ///< The atom, from 1, by which it joins a chain; 0 for none.
  uint64_t count = 0;
  double share = 0;
  Place place = Place::kScattered;
};

}  // namespace biotope::particles
