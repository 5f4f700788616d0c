// Bonds and angles, as rules see them. Each atom has a few slots, and a bond takes one at either
// end. An angle belongs to the atom at its corner, and is named by the two slots of its arms.
#pragma once

#include "sim/engine/table.hpp"
#include "sim/view/colour.hpp"

namespace biotope::particles {

inline constexpr uint32_t kMostValence = 6;
inline constexpr uint32_t kMostAngleTypes = 255;

/// In a free slot.
inline constexpr Index kNoAtom = kNoId<Index>;

enum class BondStyle : uint8_t { kHarmonic, kFene };

/// Which pairs feel no pair force: none, bonded ones, or also those two bonds apart.
enum class Exclusion : uint8_t { kNone, kBonds, kAngles };

struct BondLaw {
  BondStyle style = BondStyle::kHarmonic;
  bool is_axis = false;  ///< Whether it counts toward the nematic order.
  float stiffness = 0;
  float length = 0;
  float forms_at = 0;
  float breaks_at = 0;  ///< 0 for never.
};

struct AngleLaw {
  float stiffness = 0;
  float radians = 0;
};

/// What rules need to know of a species.
struct Element {
  uint32_t valence = 0;
  uint32_t angle = 0;  ///< One more than the type that reactions give its angles; 0 for none.
  float pull = 0;      ///< The charge that it draws through a bond from an element with none.

  float kind = 0;    ///< See `Traits`.
  float extent = 0;  ///< Half the longest reach of its contacts, Lennard-Jones and tables.
  bool has_usual_core = true;
  Colour colour{};
};

struct Topology {
  uint32_t slots = 0;  ///< 0 in a scene without bonds.
  Exclusion exclusion = Exclusion::kNone;

  Planes<uint32_t> partner{};  ///< By id, which is what is saved.
  Planes<Index> link{};        ///< The same by row.
  Planes<uint32_t> bond_type{};
  Planes<uint32_t> angle_types{};  ///< A byte for each two slots; null without angle types.

  const BondLaw* bond_laws = nullptr;
  const AngleLaw* angle_laws = nullptr;

  static constexpr uint32_t angle_planes(uint32_t slots) {
    return divide_up(slots * (slots - 1) / 2, 4U);
  }

  /// One more than the type of the angle between two slots; 0 for none.
  [[nodiscard]] BIOTOPE_HD uint32_t angle(Index i, uint32_t a, uint32_t b) const {
    const uint32_t at = corner(a, b);
    return angle_types[at / 4][i] >> at % 4 * 8 & 255;
  }

  BIOTOPE_HD void set_angle(Index i, uint32_t a, uint32_t b, uint32_t type) const {
    const uint32_t at = corner(a, b);
    uint32_t& word = angle_types[at / 4][i];
    word = (word & ~(255U << at % 4 * 8)) | type << at % 4 * 8;
  }

  /// Which of i's slots holds j, or `slots`. With kNoAtom, the first that is free.
  [[nodiscard]] BIOTOPE_HD uint32_t slot_of(Index i, Index j) const {
    uint32_t slot = 0;
    while (slot < slots && link[slot][i] != j) ++slot;
    return slot;
  }

  [[nodiscard]] BIOTOPE_HD uint32_t degree(Index i) const {
    uint32_t bonds = 0;
    for (uint32_t slot = 0; slot < slots; ++slot) bonds += link[slot][i] != kNoAtom ? 1 : 0;
    return bonds;
  }

  /// Fills this end's first free slot, and gives it angles of this type with the other bonds.
  BIOTOPE_HD void attach(Index i, Index j, uint32_t id, uint32_t type, uint32_t angle_type) const {
    const uint32_t slot = slot_of(i, kNoAtom);
    for (uint32_t other = 0; angle_type != 0 && other < slots; ++other) {
      if (link[other][i] != kNoAtom) set_angle(i, slot, other, angle_type);
    }
    partner[slot][i] = id;
    link[slot][i] = j;
    bond_type[slot][i] = type;
  }

  /// Frees this end's slot, with its angles.
  BIOTOPE_HD void detach(Index i, uint32_t slot) const {
    partner[slot][i] = link[slot][i] = kNoAtom;
    bond_type[slot][i] = 0;
    for (uint32_t other = 0; angle_types.data != nullptr && other < slots; ++other) {
      if (other != slot) set_angle(i, slot, other, 0);
    }
  }

  /// Calls `visit(j)` for the atoms that `which` keeps from i's pair force, some more than once.
  template <class Visit>
  BIOTOPE_HD void for_each_within(Exclusion which, Index i, const Visit& visit) const {
    for (uint32_t slot = 0; which != Exclusion::kNone && slot < slots; ++slot) {
      const Index j = link[slot][i];
      if (j == kNoAtom) continue;
      visit(j);
      for (uint32_t next = 0; which == Exclusion::kAngles && next < slots; ++next) {
        const Index k = link[next][j];
        if (k != kNoAtom && k != i) visit(k);
      }
    }
  }

  /// Calls `visit(j)` once for each atom that feels no pair force from i, in a small ring too.
  template <class Visit>
  BIOTOPE_HD void for_each_excluded(Index i, const Visit& visit) const {
    uint32_t visits = 0;
    for_each_within(exclusion, i, [&](Index j) {
      uint32_t earlier = 0;
      bool repeated = false;
      for_each_within(exclusion, i, [&](Index k) { repeated |= earlier++ < visits && k == j; });
      ++visits;
      if (!repeated) visit(j);
    });
  }

  [[nodiscard]] BIOTOPE_HD bool is_within(Exclusion which, Index i, Index j) const {
    bool found = false;
    for_each_within(which, i, [&](Index k) { found |= k == j; });
    return found;
  }

 private:
  BIOTOPE_HD static uint32_t corner(uint32_t a, uint32_t b) {
    return max(a, b) * (max(a, b) - 1) / 2 + min(a, b);
  }
};

}  // namespace biotope::particles
