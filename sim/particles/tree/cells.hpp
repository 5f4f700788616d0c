// What the walk reads of each cell: when to open it, and its expansion through the quadrupole.
//
// A cell is opened within the distance at which an estimate of its error passes a tolerance, after
// Salmon and Warren (J. Comput. Phys. 111, 136, 1994). The error at a distance d is that of the
// first term left out: the octupole over d^5.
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
  float error;  ///< The fifth root of `octupole_estimate`.
};

/// Fitted so that spheres, discs, plasmas, lattices and lines of up to 262,144 charges come out at
/// about half of `accuracy` or under.
struct OpeningRule {
  static constexpr float kWidestAngle = 0.8F;

  SoftenedCoulomb kernel;
  float point_radius;     ///< A smaller cell is never opened, so that a collapse stays cheap.
  float narrowest_angle;  ///< Bounds the cost where forces cancel.
  float tolerance;        ///< Of one cell's error, over the mean field.

  OpeningRule(const SoftenedCoulomb& law, float accuracy)
      : kernel(law),
        point_radius(1.5F * std::sqrt(accuracy) * law.floor),
        narrowest_angle(0.8F * std::pow(accuracy, 0.28F)),
        tolerance(0.5F * accuracy * std::min(std::pow(accuracy / 1e-3F, 0.4F), 1.0F)) {}
};

BIOTOPE_HD float fifth_root(float value) { return exp2f(0.2F * log2f(value)); }

/// Like charges are taken at their bound, b sum(|q| r^2). Unlike ones cancel as a random walk does,
/// unless the lower moments show that they are ordered. Their errors count for more, since many
/// more cells then make up a weaker force.
BIOTOPE_HD float octupole_estimate(const Multipoles& sum, Index points) {
  const float alike = fabsf(sum.charge) / sum.weight;
  const float chance = 10 * inverse_root(static_cast<float>(points));
  const float ordered = glm::length(sum.dipole) * sqrtf(sum.spread / sum.weight) +
                        glm::length(sum.squares) + glm::length(sum.products);
  return sum.radius * (alike * sum.spread + (1 - alike) * (chance * sum.spread + 3 * ordered));
}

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
                        .error = fifth_root(octupole_estimate(sum, end - link.first))};
  }
};

/// The sums of |q| sqrt(|E|) and of |q| over some particles. The root keeps a few strong fields
/// from loosening the tolerance of all.
using FieldSums = Sums<float, 2>;

/// Narrows each cell's angle of opening, once the mean field is known.
struct SetOpeningDistance {
  OpeningRule rule;
  const FieldSums* sample;
  TreeCell* cells;

  BIOTOPE_HD void operator()(Index k) const {
    TreeCell& cell = cells[k];
    if (cell.outer2 < 0) return;
    const float mean_root = sample->of[0] / sample->of[1];
    const float distance = cell.error * fifth_root(1 / (rule.tolerance * mean_root * mean_root));
    const float most = OpeningRule::kWidestAngle / rule.narrowest_angle;
    // If there is no mean field, fminf passes over the NaN.
    cell.outer2 = max(cell.outer2, fminf(distance * distance, cell.outer2 * most * most));
  }
};

}  // namespace biotope::particles
