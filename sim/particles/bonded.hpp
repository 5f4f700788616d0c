// The forces of bonds and angles. Each atom gathers its own, so nothing is shared:
//
//   harmonic bond   U = k/2 (r - length)^2
//   FENE bond       U = -k/2 length^2 ln(1 - (r / length)^2)
//   angle           U = k/2 (theta - rest)^2
//
// A FENE bond's F/r stops growing at ten times k, so that one stretched too far comes back. A bond
// that can break has its energy lowered to be 0 where it does.
#pragma once

#include <glm/geometric.hpp>

#include "sim/particles/force_term.hpp"

namespace biotope::particles {

inline constexpr float kLeastFeneSlack = 0.1F;

/// Attractive positive.
BIOTOPE_HD float tension_over_distance(const BondLaw& bond, float r2) {
  if (bond.style == BondStyle::kFene) {
    const float length2 = bond.length * bond.length;
    return bond.stiffness * length2 / max(length2 - r2, kLeastFeneSlack * length2);
  }
  return bond.stiffness * (1 - bond.length * inverse_root(max(r2, 1e-20F)));
}

BIOTOPE_HD float stretch_energy(const BondLaw& bond, float r2) {
  if (bond.style == BondStyle::kHarmonic) {
    const float stretch = sqrtf(r2) - bond.length;
    return bond.stiffness / 2 * stretch * stretch;
  }
  const float length2 = bond.length * bond.length;
  const float slack = 1 - r2 / length2;
  const float held = max(slack, kLeastFeneSlack);
  return bond.stiffness / 2 * length2 * ((held - slack) / held - logf(held));
}

/// An angle between two arms that start at its corner.
struct Corner {
  Vec3 first;
  Vec3 second;
  Vec3 normal;
  float excess;  ///< Over the rest angle. Unlike acos, atan2 is as exact near 180 degrees.

  BIOTOPE_HD Corner(const AngleLaw& law, Vec3 first_arm, Vec3 second_arm)
      : first(first_arm),
        second(second_arm),
        normal(glm::cross(first, second)),
        excess(atan2f(glm::length(normal), glm::dot(first, second)) - law.radians) {}

  [[nodiscard]] BIOTOPE_HD Vec3 force_on_first(const AngleLaw& law) const {
    return push(law, glm::cross(normal, first), first);
  }

  [[nodiscard]] BIOTOPE_HD Vec3 force_on_second(const AngleLaw& law) const {
    return push(law, glm::cross(second, normal), second);
  }

 private:
  [[nodiscard]] BIOTOPE_HD Vec3 push(const AngleLaw& law, Vec3 inward, Vec3 arm) const {
    const float scale = max(glm::length(normal) * glm::dot(arm, arm), 1e-20F);
    return inward * (law.stiffness * excess / scale);
  }
};

/// Calls `visit(law, corner)` for each angle that has its corner at i.
template <class Visit>
BIOTOPE_HD void for_each_corner(const State& state, Index i, const Visit& visit) {
  const Topology& topology = state.topology;
  for (uint32_t b = 1; topology.angle_types.data != nullptr && b < topology.slots; ++b) {
    for (uint32_t a = 0; a < b; ++a) {
      const uint32_t type = topology.angle(i, a, b);
      if (type == 0) continue;
      const AngleLaw law = topology.angle_laws[type - 1];
      visit(law, Corner(law, state.between(i, topology.link[a][i]),
                        state.between(i, topology.link[b][i])));
    }
  }
}

struct BondsAndAngles {
  [[nodiscard]] BIOTOPE_HD static Vec3 force(const State& state, Index i) {
    const Topology& topology = state.topology;
    Vec3 force(0);
    for (uint32_t slot = 0; slot < topology.slots; ++slot) {
      const Index j = topology.link[slot][i];
      if (j == kNoAtom) continue;
      const Vec3 arm = state.between(i, j);
      const BondLaw& law = topology.bond_laws[topology.bond_type[slot][i]];
      force += arm * tension_over_distance(law, glm::dot(arm, arm));
      if (topology.angle_types.data != nullptr) force += as_an_arm(state, i, j, -arm);
    }
    for_each_corner(state, i, [&](const AngleLaw& law, const Corner& corner) {
      force -= corner.force_on_first(law) + corner.force_on_second(law);
    });
    return force;
  }

  /// Half of each of an atom's bonds, and the angles at it. Angles do not change with scale, so
  /// they have no virial.
  [[nodiscard]] BIOTOPE_HD static ForceTotals totals(const State& state, Index i) {
    const Topology& topology = state.topology;
    float energy = 0;
    float virial = 0;
    for (uint32_t slot = 0; slot < topology.slots; ++slot) {
      const Index j = topology.link[slot][i];
      if (j == kNoAtom) continue;
      const Vec3 arm = state.between(i, j);
      const float r2 = glm::dot(arm, arm);
      const BondLaw& law = topology.bond_laws[topology.bond_type[slot][i]];
      const float depth =
          law.breaks_at > 0 ? stretch_energy(law, law.breaks_at * law.breaks_at) : 0;
      energy += (stretch_energy(law, r2) - depth) / 2;
      virial -= tension_over_distance(law, r2) * r2 / 2;
    }
    for_each_corner(state, i, [&](const AngleLaw& law, const Corner& corner) {
      energy += law.stiffness / 2 * corner.excess * corner.excess;
    });
    return {energy, 0, virial};
  }

 private:
  [[nodiscard]] BIOTOPE_HD static Vec3 as_an_arm(const State& state, Index i, Index corner,
                                                 Vec3 arm) {
    const Topology& topology = state.topology;
    const uint32_t ours = topology.slot_of(corner, i);
    Vec3 force(0);
    for (uint32_t other = 0; other < topology.slots; ++other) {
      const uint32_t type = other == ours ? 0 : topology.angle(corner, ours, other);
      if (type == 0) continue;
      const AngleLaw law = topology.angle_laws[type - 1];
      force +=
          Corner(law, arm, state.between(corner, topology.link[other][corner])).force_on_first(law);
    }
    return force;
  }
};

}  // namespace biotope::particles
