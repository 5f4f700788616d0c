// Picks the form of the pair law that a scene needs. The pair engines are templates on it.
#pragma once

#include <optional>

#include "sim/particles/box.hpp"
#include "sim/particles/ewald/real_space.hpp"
#include "sim/particles/short_range.hpp"

namespace biotope::particles {

struct PairLaws {
  PairLaw law;
  std::optional<ContactPairs> contacts{};
  std::optional<LennardJones> lennard_jones{};
  std::optional<Tabulated> tabulated{};
  std::optional<ScreenedCoulomb> ewald{};

  // If every particle has the same.
  std::optional<float> common_diameter{};
  std::optional<float> common_root{};  ///< But for its sign.

  bool is_empty = false;   ///< Whether no pair feels anything.
  float common_floor = 0;  ///< For the tree, which has one floor for all pairs.

  /// For a tree code, which sums all of Coulomb's force itself.
  void leave_coulomb_out(float least_diameter, float most_diameter) {
    law = law.without_coulomb();
    if (contacts) contacts->law = law;
    common_root = 0.0F;
    const bool core_alone = !contacts && !lennard_jones && !tabulated;
    is_empty = core_alone && (law.core_root == 0 || most_diameter == 0);
    common_floor = max(law.min_distance, core_alone ? 0.7F * least_diameter : 0.0F);
  }
};

template <class Coulomb, class ShortRange>
SummedPairs<Coulomb, ShortRange> sum_of(const Coulomb& coulomb, const ShortRange& short_range) {
  return {coulomb, short_range};
}

/// Calls `visit.operator()<3>(pairs)` with the quickest form of the law, under an Ewald sum.
template <class Visit>
void with_ewald_law(const PairLaws& laws, const Visit& visit) {
  const auto with = [&](const auto& short_range) {
    visit.template operator()<3>(sum_of(*laws.ewald, short_range));
  };
  const PairLaw core = laws.law.without_coulomb();
  if (laws.tabulated) return with(*laws.tabulated);
  if (laws.lennard_jones) return with(*laws.lennard_jones);
  if (laws.contacts) {
    ContactPairs contacts = *laws.contacts;
    contacts.law = core;
    return with(Core<ContactPairs>{contacts});
  }
  if (!laws.common_diameter) return with(Core<MixedPairs>{{core}});
  with(Core<AlikePairs>{{core, {0, *laws.common_diameter}}});
}

/// Calls `visit.operator()<dimensions>(pairs)` likewise, without an Ewald sum.
template <class Visit>
void with_direct_law(const Box& box, const PairLaws& laws, const Visit& visit) {
  with_dimensions(box, [&]<int kDimensions>() {
    const auto with = [&](const auto& pairs) { visit.template operator()<kDimensions>(pairs); };
    const TruncatedCoulomb coulomb{laws.law};
    if (laws.tabulated) return with(sum_of(coulomb, *laws.tabulated));
    if (laws.lennard_jones) return with(sum_of(coulomb, *laws.lennard_jones));
    if (laws.contacts) return with(*laws.contacts);
    if (!laws.common_diameter || !laws.common_root) return with(MixedPairs{laws.law});
    with(AlikePairs(laws.law, {*laws.common_root, *laws.common_diameter}));
  });
}

template <class Visit>
void with_law(const Box& box, const PairLaws& laws, const Visit& visit) {
  if (laws.ewald) return with_ewald_law(laws, visit);
  with_direct_law(box, laws, visit);
}

}  // namespace biotope::particles
