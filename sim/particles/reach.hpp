// Particles are searched by levels of reach, an octave each, so that a few strong charges do not
// widen every search. Nothing here depends on the order of the particles.
#pragma once

#include <algorithm>

#include "sim/particles/pair_laws.hpp"
#include "sim/particles/state.hpp"

namespace biotope::particles {

/// The least and the most of each trait in a group of particles.
struct TraitRange {
  uint32_t count = 0;
  Traits<float> least{INFINITY, INFINITY};
  Traits<float> most{0, 0};
  float least_reach = INFINITY;

  BIOTOPE_HD void merge(const TraitRange& other) {
    count += other.count;
    least = {min(least.root, other.least.root), min(least.diameter, other.least.diameter)};
    most = {max(most.root, other.most.root), max(most.diameter, other.most.diameter)};
    least_reach = min(least_reach, other.least_reach);
  }
};

struct ReachLevels {
  static constexpr uint32_t kMost = 12;

  PairLaw law;
  float shortest = 1;  ///< Where level 0 starts.

  [[nodiscard]] BIOTOPE_HD float reach_of(const Traits<float>& one) const {
    return max(law.reach(one, one), law.min_distance);
  }

  [[nodiscard]] BIOTOPE_HD uint32_t level_of(const Traits<float>& one) const {
    const uint32_t exponent = bits_of(max(reach_of(one) / shortest, 1.0F)) >> 23;
    return min(exponent - 127, kMost - 1);
  }
};

struct TraitRangeOfLevel {
  static constexpr uint32_t kAll = ~0U;

  State state;
  ReachLevels levels;
  uint32_t level;

  BIOTOPE_HD TraitRange operator()(Index i) const {
    const Traits<float> one{fabsf(state.root[i]), state.extent[i]};
    if (level != kAll && levels.level_of(one) != level) return {};
    return {1, one, one, levels.reach_of(one)};
  }
};

struct ReachSummary {
  ReachLevels levels;
  PairLaws laws{};
  TraitRange all{};
  TraitRange of_level[ReachLevels::kMost]{};

  [[nodiscard]] bool has_one_reach() const {
    return (all.least.root == all.most.root || laws.ewald) &&
           all.least.diameter == all.most.diameter;
  }

  /// Makes it hold whatever reactions do, up to charges of this size: all are in one level.
  void allow_for_charge(float most_charge) {
    all.least.root = 0;
    all.most.root = max(all.most.root, sqrtf(most_charge));
    levels.shortest = longest_reach();
    for (TraitRange& level : of_level) level = {};
    of_level[0] = all;
  }

  [[nodiscard]] float longest_reach() const { return levels.reach_of(all.most); }

  /// Whether no particle can feel another twice, or itself, across a periodic side.
  [[nodiscard]] bool fits_minimum_image(const Box& box, int axis) const {
    // The allowance is for the rounding of the roots of charges.
    return !box.periodic(axis) || box.length[axis] >= 1.999999F * longest_reach();
  }

  [[nodiscard]] bool fits_minimum_image(const Box& box) const {
    return fits_minimum_image(box, 0) && fits_minimum_image(box, 1) && fits_minimum_image(box, 2);
  }

  /// The largest traits in the level with the most particles.
  [[nodiscard]] Traits<float> typical() const {
    const TraitRange* fullest = &of_level[0];
    for (const TraitRange& level : of_level)
      fullest = level.count > fullest->count ? &level : fullest;
    return fullest->most;
  }

  [[nodiscard]] float typical_reach() const { return levels.reach_of(typical()); }

  /// Whether only the counts of the levels differ, for two summaries under the same keys.
  [[nodiscard]] bool has_bounds_of(const ReachSummary& other) const {
    const auto same = [](const TraitRange& a, const TraitRange& b) {
      return a.least == b.least && a.most == b.most;
    };
    return same(all, other.all) && std::ranges::equal(of_level, other.of_level, same) &&
           levels.shortest == other.levels.shortest && typical() == other.typical() &&
           laws.common_diameter == other.laws.common_diameter &&
           laws.common_floor == other.laws.common_floor;
  }
};

/// Calls `visit.operator()<dimensions>(pairs)` with the quickest form of the law that gives these
/// particles' reach.
template <class Visit>
void with_reach(const Box& box, const ReachSummary& reaches, const Visit& visit) {
  with_dimensions(box, [&]<int kDimensions>() {
    if (reaches.has_one_reach()) {
      visit.template operator()<kDimensions>(AlikePairs(reaches.levels.law, reaches.all.most));
    } else {
      visit.template operator()<kDimensions>(MixedPairs{reaches.levels.law});
    }
  });
}

}  // namespace biotope::particles
