// The moments of runs of sorted points, about their centre of |charge|, which lies among them even
// when the charges cancel.
//
// Aligned blocks of 8, 64, 512... points are summed first. Any run is then a few blocks of each
// size, so every cell is summed by a thread of its own, with no cell waiting for its children.
#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "sim/engine/spatial_hash.hpp"

namespace biotope::particles {

struct Multipoles {
  Vec3 centre{0};
  float weight = 0;  ///< The sum of |q|.
  Vec3 low{INFINITY};
  Vec3 high{-INFINITY};
  float radius = 0;  ///< No point is further from the centre.
  float spread = 0;  ///< The sum of |q| r^2.

  float charge = 0;
  Vec3 dipole{0};
  Vec3 squares{0};   ///< The sums of q xx, q yy and q zz.
  Vec3 products{0};  ///< The sums of q yz, q zx and q xy.

  // The centre must be known before these.

  BIOTOPE_HD void add(const Point& point) {
    add_at(point.position() - centre, point.w, fabsf(point.w), 0);
    low = glm::min(low, point.position());
    high = glm::max(high, point.position());
  }

  BIOTOPE_HD void add(const Multipoles& part) {
    const Vec3 arm = part.centre - centre;
    add_at(arm, part.charge, part.weight, part.radius);
    low = glm::min(low, part.low);
    high = glm::max(high, part.high);
    spread += part.spread;
    dipole += part.dipole;
    squares += part.squares + 2.0F * arm * part.dipole;
    products += part.products + crossed(arm, part.dipole) + crossed(part.dipole, arm);
  }

 private:
  BIOTOPE_HD static Vec3 crossed(Vec3 a, Vec3 b) { return {a.y * b.z, a.z * b.x, a.x * b.y}; }

  BIOTOPE_HD void add_at(Vec3 arm, float its_charge, float its_weight, float its_radius) {
    const float arm2 = glm::dot(arm, arm);
    radius = max(radius, sqrtf(arm2) + its_radius);
    spread += its_weight * arm2;
    charge += its_charge;
    dipole += its_charge * arm;
    squares += its_charge * arm * arm;
    products += crossed(its_charge * arm, arm);
  }
};

BIOTOPE_HD Point weighted_centre(const Point& point) {
  return {point.x, point.y, point.z, fabsf(point.w)};
}
BIOTOPE_HD Point weighted_centre(const Multipoles& part) {
  return {part.centre.x, part.centre.y, part.centre.z, part.weight};
}

struct BlockPyramid {
  static constexpr Index kFan = 8;

  const Point* points;
  Index count;
  Multipoles* blocks;  ///< Whole ones only: count / 8 of the smallest, then count / 64...

  /// Of the points from `begin` to `end`, using `levels` sizes of block at most.
  [[nodiscard]] BIOTOPE_HD Multipoles sum(Index begin, Index end, int levels) const {
    const Vec3 origin = points[begin].position();
    Multipoles all;
    Vec3 moment(0);
    for_each_part(begin, end, levels, [&](const auto& part) {
      const Point at = weighted_centre(part);
      all.weight += at.w;
      moment += at.w * (at.position() - origin);
    });
    all.centre = all.weight > 0 ? origin + moment / all.weight : origin;
    for_each_part(begin, end, levels, [&](const auto& part) { all.add(part); });
    all.radius =
        min(all.radius, glm::length(glm::max(all.high - all.centre, all.centre - all.low)));
    return all;
  }

 private:
  template <class Visit>
  BIOTOPE_HD void for_each_part(Index begin, Index end, int levels, const Visit& visit) const {
    take_ends(points, begin, end, levels == 0, visit);
    const Multipoles* level = blocks;
    for (Index size = count / kFan; begin < end; level += size, size /= kFan)
      take_ends(level, begin, end, --levels == 0, visit);
  }

  /// Visits the parts that fill no whole block, and leaves the range of those blocks.
  template <class Part, class Visit>
  BIOTOPE_HD static void take_ends(const Part* parts, Index& begin, Index& end, bool all,
                                   const Visit& visit) {
    while (begin < end && (all || begin % kFan != 0)) visit(parts[begin++]);
    while (begin < end && end % kFan != 0) visit(parts[--end]);
    begin /= kFan;
    end /= kFan;
  }
};

struct SumBlock {
  static constexpr Index kGrain = 512;

  BlockPyramid pyramid;
  int level;   ///< From 0, for the smallest.
  Index size;  ///< In points.
  Multipoles* sums;

  BIOTOPE_HD void operator()(Index k) const {
    sums[k] = pyramid.sum(k * size, (k + 1) * size, level);
  }
};

template <class Backend>
void sum_blocks(Backend& backend, const BlockPyramid& pyramid) {
  SumBlock rule{pyramid, 0, BlockPyramid::kFan, pyramid.blocks};
  for (Index blocks = pyramid.count / rule.size; blocks > 0; blocks /= BlockPyramid::kFan) {
    backend.for_each("multipoles", blocks, rule);
    rule = SumBlock{pyramid, rule.level + 1, rule.size * BlockPyramid::kFan, rule.sums + blocks};
  }
}

}  // namespace biotope::particles
