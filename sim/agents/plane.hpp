// Geometry in a plane, written so that loops over it vectorise.
#pragma once

#include "sim/engine/random.hpp"

namespace biotope {

BIOTOPE_HD float dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
BIOTOPE_HD float length_squared(Vec2 v) { return dot(v, v); }

/// Of unit length, or zero.
BIOTOPE_HD Vec2 direction(Vec2 v) {
  const float scale = 1 / sqrtf(max(length_squared(v), 1e-30F));
  return {v.x * scale, v.y * scale};
}

/// `v` turned by the angle whose cosine and sine are `by`.
BIOTOPE_HD Vec2 rotated(Vec2 v, Vec2 by) {
  return {v.x * by.x - v.y * by.y, v.x * by.y + v.y * by.x};
}

/// The cosine and sine of up to half a turn, to 1e-5. Unlike the library's, it vectorises, and is
/// the same on every back end.
BIOTOPE_HD Vec2 rotation(float angle) {
  const float x = angle / 4;
  const float xx = x * x;
  const Vec2 quarter(1 + xx * (-1 / 2.0F + xx * (1 / 24.0F + xx * (-1 / 720.0F + xx / 40320))),
                     x * (1 + xx * (-1 / 6.0F + xx * (1 / 120.0F + xx * (-1 / 5040.0F)))));
  const Vec2 half = rotated(quarter, quarter);
  return rotated(half, half);
}

struct Disc {
  Vec2 centre{};
  float radius = 0;

  [[nodiscard]] BIOTOPE_HD bool covers(Vec2 at) const {
    return length_squared(at - centre) <= radius * radius;
  }

  [[nodiscard]] BIOTOPE_HD Vec2 point(Random& random) const {
    const float distance = radius * sqrtf(random.uniform());
    return centre + distance * rotation((2 * random.uniform() - 1) * kPi);
  }
};

/// The map of a world, from 0 to `size`.
struct Bounds {
  Vec2 size;

  [[nodiscard]] BIOTOPE_HD bool covers(Vec2 at) const {
    return at.x >= 0 && at.x <= size.x && at.y >= 0 && at.y <= size.y;
  }

  [[nodiscard]] BIOTOPE_HD Vec2 point(Random& random) const {
    const float x = size.x * random.uniform();
    return {x, size.y * random.uniform()};
  }
};

/// Where new things appear: in the part of a brush's disc that is on the map, or anywhere.
struct SpawnArea {
  Disc disc{};
  bool brushed = false;

  [[nodiscard]] BIOTOPE_HD Vec2 point(Bounds bounds, Random& random) const {
    if (!brushed) return bounds.point(random);
    const Vec2 at = disc.point(random);
    return {clamped(at.x, 0.0F, bounds.size.x), clamped(at.y, 0.0F, bounds.size.y)};
  }
};

}  // namespace biotope
