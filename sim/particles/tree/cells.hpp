// What the walk reads of each cell: when to open it, and its expansion through the quadrupole.
//
// A cell is opened within the distance at which a bound on its error passes a tolerance, after
// Salmon and Warren (J. Comput. Phys. 111, 136, 1994). With b its radius, the octupole's field is
// at most about b sum(|q| r^2) / d^5.
#pragma once

#include "sim/particles/tree/kernel.hpp"
#include "sim/particles/tree/multipoles.hpp"
#include "sim/particles/tree/octree.hpp"

namespace biotope::particles {

/// Five 16-byte loads, of which the test for opening takes two.
struct alignas(16) TreeCell {
  Vec3 centre;
  float outer2;  ///< It is opened for an s^2 between `inner2` and this.

  float inner2;  ///< Within this, all of it is under the floor, where the expansion is exact.
  Index next;
  Index first;
  Index end;

  float charge;
  Vec3 dipole;

  Vec3 squares;  ///< Three times the second moments, like the products.
  float trace;   ///< Half the sum of `squares`.

  Vec3 products;
  float error;  ///< b sum(|q| r^2), to the power of 1/5.
};

struct OpeningRule {
  static constexpr float kWidestAngle = 0.8F;

  SoftenedCoulomb kernel;
  float point_radius;     ///< A smaller cell is never opened, so that a collapse stays cheap.
  float narrowest_angle;  ///< Bounds the cost where forces cancel.
  float tolerance;        ///< Of one cell's error, over the mean force.

  OpeningRule(const SoftenedCoulomb& law, float accuracy)
      : kernel(law),
        point_radius(0.5F * std::sqrt(accuracy) * law.floor),
        narrowest_angle(0.7F * std::pow(accuracy, 0.2F)),
        tolerance(kTolerance * std::pow(accuracy / 1e-3F, kPower)) {}

  static inline float kTolerance = getenv("TOL") ? static_cast<float>(atof(getenv("TOL"))) : 1e-3F;
  static inline float kPower = getenv("POW") ? static_cast<float>(atof(getenv("POW"))) : 1.2F;
};

BIOTOPE_HD float fifth_root(float value) { return exp2f(0.2F * log2f(value)); }

/// Leaves the cell with the widest angle of opening.
struct SumCell {
  static constexpr Index kGrain = 256;

  const CellLinks* links;
  BlockPyramid pyramid;
  OpeningRule rule;
  TreeCell* cells;

  BIOTOPE_HD void operator()(Index k) const {
    const CellLinks link = links[k];
    const Index end = links[link.next].first;
    // Blocks would overstate a small cell's radius.
    const Multipoles sum = pyramid.sum(link.first, end, end - link.first <= 2 * kLeafSize ? 0 : 16);
    const bool opens = sum.radius > rule.point_radius && sum.weight > 0;
    const float outer = max(sum.radius / OpeningRule::kWidestAngle, sum.radius + rule.kernel.floor);
    const float inner = rule.kernel.floor - sum.radius;
    cells[k] = TreeCell{.centre = sum.centre,
                        .outer2 = opens ? outer * outer : -1,
                        .inner2 = inner > 0 ? inner * inner : -1,
                        .next = link.next,
                        .first = link.first,
                        .end = end,
                        .charge = sum.charge,
                        .dipole = sum.dipole,
                        .squares = 3.0F * sum.squares,
                        .trace = 1.5F * (sum.squares.x + sum.squares.y + sum.squares.z),
                        .products = 3.0F * sum.products,
                        .error = fifth_root(sum.radius * sum.spread)};
  }
};

/// The sums of |q E| and of |q| over some particles.
using FieldSums = Sums<float, 2>;

/// Narrows each cell's angle of opening, once the mean field is known.
struct SetOpeningDistance {
  OpeningRule rule;
  const FieldSums* sample;
  TreeCell* cells;

  BIOTOPE_HD void operator()(Index k) const {
    TreeCell& cell = cells[k];
    if (cell.outer2 < 0) return;
    const float mean_field = sample->of[0] / sample->of[1];
    const float distance = cell.error * fifth_root(1 / (rule.tolerance * mean_field));
    const float most = OpeningRule::kWidestAngle / rule.narrowest_angle;
    // If there is no mean field, fminf passes over the NaN.
    cell.outer2 = max(cell.outer2, fminf(distance * distance, cell.outer2 * most * most));
  }
};

}  // namespace biotope::particles
