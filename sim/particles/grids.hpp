// How particles lie in a spatial hash.
#pragma once

#include "sim/engine/spatial_hash.hpp"
#include "sim/particles/reach.hpp"

namespace biotope::particles {

inline std::array<Extent, 3> extents_of(const Box& box, float cell_along_x, float cell) {
  constexpr Extent::Kind kKinds[] = {Extent::Kind::kPeriodic, Extent::Kind::kBounded,
                                     Extent::Kind::kUnbounded};
  std::array<Extent, 3> extents{};
  for (int axis = 0; axis < box.dimensions; ++axis) {
    extents[axis] = {kKinds[static_cast<int>(box.boundary[axis])], box.length[axis],
                     axis == 0 ? cell_along_x : cell};
  }
  return extents;
}

/// A grid for each level, sized for the typical particle that looks into it. Cells are short along
/// x, where a run of them costs no more than one.
inline std::vector<HashGrid> grids_for(const Box& box, const ReachSummary& reaches) {
  constexpr float kUsualSkin = 1.12F;
  std::vector<HashGrid> grids;
  for (uint32_t level = 0; level <= reaches.levels.level_of(reaches.all.most); ++level) {
    const TraitRange& spread = reaches.of_level[level];
    const PairLaw& law = reaches.levels.law;
    const float reach = max(law.reach(spread.most, reaches.typical()), law.min_distance);
    const float cell = kUsualSkin * reach;
    grids.push_back(HashGrid::over(extents_of(box, cell / 4, cell), 4 * size_t{spread.count}));
  }
  return grids;
}

/// Puts each particle in the grid of its level of reach.
struct LocateReference {
  State state;
  ReachLevels levels;

  BIOTOPE_HD Located operator()(Index i) const {
    const Vec3 at = state.at(state.reference, i);
    return {{at.x, at.y, at.z, state.root[i]}, levels.level_of(state.reach_traits(i))};
  }
};

struct LocateInOneGrid {
  State state;

  BIOTOPE_HD Located operator()(Index i) const {
    const Vec3 at = state.at(state.reference, i);
    return {{at.x, at.y, at.z, 0}};
  }
};

}  // namespace biotope::particles
