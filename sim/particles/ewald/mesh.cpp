#include "sim/particles/ewald/mesh.hpp"

#include <algorithm>
#include <numbers>

namespace biotope::particles {
namespace {

using std::numbers::pi;

/// U^2 / (sum of U^2 over the aliases)^2 along an axis, at `turns` of a wave from point to point.
double deconvolution(double turns, int order) {
  if (turns == 0) return 1;
  double aliases = 0;
  for (int m = -4; m <= 4; ++m) aliases += std::pow(turns / (turns + m), 2 * order);
  return std::pow(pi * turns / std::sin(pi * turns), 2 * order) / (aliases * aliases);
}

}  // namespace

MeshPlan::MeshPlan(const EwaldParameters& parameters, const Box& box, float constant, Index count,
                   float largest_charge)
    : axes{},
      order(parameters.order),
      splitting(parameters.splitting),
      coulomb_constant(constant),
      volume(box.volume()) {
  for (int axis = 0; axis < 3; ++axis) {
    const int side = parameters.mesh[axis];
    const double per_length = side / double{box.length[axis]};
    const auto rounded = static_cast<float>(per_length);
    axes[axis] = {side, rounded, static_cast<float>(per_length - rounded),
                  1 / static_cast<float>(side)};
  }
  const double least =
      std::max(largest_charge, 1e-20F) * std::max(0x1p-30, std::ldexp(count, 1 - kSumBits));
  quantum = static_cast<float>(std::exp2(std::ceil(std::log2(least))));
  per_quantum = 1 / quantum;
}

std::vector<Wave> MeshPlan::waves() const {
  std::vector<Wave> waves;
  for (const MeshAxis& axis : axes) {
    const double constant = &axis == axes ? 4 * pi * coulomb_constant / volume : 1;
    for (int point = 0; point < axis.points; ++point) {
      const double turns = std::min(point, axis.points - point) / static_cast<double>(axis.points);
      const double k = 2 * pi * turns * (double{axis.per_length} + axis.per_length_rest);
      // Subnormal numbers would slow the CPU, and such waves carry nothing.
      const double decay =
          std::exp(-k * k / (4.0 * splitting * splitting)) * deconvolution(turns, order);
      waves.push_back(
          {decay < 1e-9 ? 0 : static_cast<float>(constant * decay), static_cast<float>(k * k)});
    }
  }
  return waves;
}

ForceTotals MeshPlan::self_and_background(const ChargeSums& charges) const {
  const double self = -coulomb_constant * splitting * std::numbers::inv_sqrtpi * charges.squares;
  const double background =
      -coulomb_constant * pi * charges.net * charges.net / (2 * volume * splitting * splitting);
  return {self + background, self + background, 3 * background};
}

}  // namespace biotope::particles
