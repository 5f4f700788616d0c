#pragma once

#include "sim/engine/portable.hpp"

namespace biotope::particles {

enum class Boundary : uint8_t { kPeriodic, kWalls, kOpen };

/// Space runs from 0 to `length` along each axis, unless that axis is open.
struct Box {
  int dimensions = 3;
  float length[3] = {};
  Boundary boundary[3] = {Boundary::kOpen, Boundary::kOpen, Boundary::kOpen};

  [[nodiscard]] double volume() const {
    return double{length[0]} * length[1] * (dimensions == 3 ? length[2] : 1);
  }

  [[nodiscard]] BIOTOPE_HD bool periodic(int axis) const {
    return boundary[axis] == Boundary::kPeriodic;
  }

  /// More than rounding can add to a distance that is taken across the box's edges.
  [[nodiscard]] BIOTOPE_HD float wrapping_error() const {
    float error = 0;
    for (int axis = 0; axis < dimensions; ++axis) error += periodic(axis) ? length[axis] : 0;
    return 0x1p-22F * error;
  }

  /// The image of `x` in [0, length) on a periodic axis. What is inside already is not rounded.
  [[nodiscard]] BIOTOPE_HD float wrap(int axis, float x) const {
    const float side = length[axis];
    if (!periodic(axis) || (x >= 0 && x < side)) return x;
    const float rest = fmodf(x, side);
    const float image = rest < 0 ? rest + side : rest;
    return image == side ? 0 : image;
  }

  [[nodiscard]] BIOTOPE_HD Vec3 wrap(Vec3 at) const {
    return {wrap(0, at.x), wrap(1, at.y), wrap(2, at.z)};
  }

  /// The image count of a coordinate after `wrap`. It is bounded and then added unsigned, so that a
  /// run that has blown up overflows nothing.
  [[nodiscard]] BIOTOPE_HD int32_t image_once_wrapped(int axis, float x, int32_t image) const {
    const float periods = fminf(fmaxf(rintf((x - wrap(axis, x)) / length[axis]), -2e9F), 2e9F);
    return static_cast<int32_t>(static_cast<uint32_t>(image) +
                                static_cast<uint32_t>(static_cast<int32_t>(periods)));
  }

  /// The shorter way between two coordinates that are in or near the box. Across an edge the high
  /// one is moved down, which does not round.
  [[nodiscard]] BIOTOPE_HD float between(int axis, float from, float to) const {
    const float side = length[axis];
    if (!periodic(axis) || fabsf(to - from) <= side / 2) return to - from;
    return to > from ? (to - side) - from : to - (from - side);
  }

  [[nodiscard]] BIOTOPE_HD Vec3 between(Vec3 from, Vec3 to) const {
    return {between(0, from.x, to.x), between(1, from.y, to.y), between(2, from.z, to.z)};
  }
};

/// Calls `visit.operator()<2>()` or `<3>()`.
template <class Visit>
void with_dimensions(const Box& box, const Visit& visit) {
  if (box.dimensions == 2) {
    visit.template operator()<2>();
  } else {
    visit.template operator()<3>();
  }
}

}  // namespace biotope::particles
