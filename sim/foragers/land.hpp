// Hills, rocks and oases. All are functions of position, worked out where they are needed: that is
// quicker than a cache miss, and a map of any size takes no memory.
#pragma once

#include "sim/agents/plane.hpp"
#include "sim/foragers/settings.hpp"

namespace biotope::foragers {

BIOTOPE_HD uint32_t lattice_bits(int x, int y, uint32_t seed) {
  uint32_t bits =
      static_cast<uint32_t>(x) * 0x9E3779B1U + static_cast<uint32_t>(y) * 0x85EBCA77U + seed;
  bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
  return (bits ^ bits >> 13) * 0x297A2D39U;
}

/// Perlin's gradient noise, within plus or minus 1 and zero at whole coordinates.
BIOTOPE_HD float perlin(float x, float y, uint32_t seed) {
  const float left = floorf(x);
  const float bottom = floorf(y);
  const float u = x - left;
  const float v = y - bottom;
  const int column = static_cast<int>(left);
  const int row = static_cast<int>(bottom);
  const auto ramp = [=](int i, int j) {
    const uint32_t bits = lattice_bits(column + i, row + j, seed);
    return static_cast<float>(static_cast<int>(bits)) * (u - static_cast<float>(i)) +
           static_cast<float>(static_cast<int>(bits << 12)) * (v - static_cast<float>(j));
  };
  const auto blend = [](float from, float to, float t) {
    return (to - from) * (t * t * t * (t * (t * 6 - 15) + 10)) + from;
  };
  return 0x1p-31F * blend(blend(ramp(0, 0), ramp(1, 0), u), blend(ramp(0, 1), ramp(1, 1), u), v);
}

/// A box that stands in the ground, or nothing if its size is zero.
struct Rock {
  Vec2 centre;
  float half_size;
};

struct Land : Landscape {
  uint32_t seed;

  [[nodiscard]] BIOTOPE_HD float height(float x, float y) const {
    const float fine = 2.7F * frequency;
    return amplitude * (roughness * perlin(x * fine, y * fine, seed + 1) +
                        perlin(x * frequency, y * frequency, seed));
  }

  [[nodiscard]] BIOTOPE_HD Vec2 slope(float x, float y) const {
    constexpr float kStep = 0.25F;
    const float here = height(x, y);
    return {(height(x + kStep, y) - here) / kStep, (height(x, y + kStep) - here) / kStep};
  }

  /// Each square plot holds at most one rock, so far inside it that only bodies there can touch it.
  [[nodiscard]] BIOTOPE_HD float plot_size() const { return 8 * rock_size; }
  [[nodiscard]] BIOTOPE_HD int plots() const { return static_cast<int>(width / plot_size()); }

  [[nodiscard]] BIOTOPE_HD Rock rock(int column, int row) const {
    const uint32_t bits = lattice_bits(column, row, seed + 2);
    const auto share = [bits](int shift) {
      return static_cast<float>(static_cast<int>(bits >> shift & 255)) / 256;
    };
    const float chance = max(column, row) < plots() ? rocks : 0;
    return {{(static_cast<float>(column) + 0.25F + share(16) / 2) * plot_size(),
             (static_cast<float>(row) + 0.25F + share(8) / 2) * plot_size()},
            share(24) < chance ? rock_size * (1 + share(0)) / 4 : 0};
  }

  [[nodiscard]] BIOTOPE_HD Rock rock_near(float x, float y) const {
    const float per_plot = 1 / plot_size();
    return rock(static_cast<int>(x * per_plot), static_cast<int>(y * per_plot));
  }

  [[nodiscard]] BIOTOPE_HD float top(const Rock& rock) const {
    return height(rock.centre.x, rock.centre.y) + 1.5F * rock.half_size;
  }

  /// How far the season has carried the oases.
  [[nodiscard]] BIOTOPE_HD Vec2 drift(uint64_t step) const {
    if (barrenness == 0) return {};
    const auto day = static_cast<float>(step % year);
#ifdef __CUDA_ARCH__
    // Unlike cosf and sinf, these have no slow path through float64 and local memory.
    const float half_turns = 2 * day / static_cast<float>(year);
    return season_drift * Vec2(cospif(half_turns), sinpif(half_turns));
#else
    const float angle = 2 * kPi * day / static_cast<float>(year);
    return season_drift * Vec2(cosf(angle), sinf(angle));
#endif
  }

  /// Along a side of the map.
  [[nodiscard]] BIOTOPE_HD int patches() const {
    return static_cast<int>(max(rintf(width / oasis_size), 1.0F));
  }

  /// It lies wholly within its square.
  [[nodiscard]] BIOTOPE_HD Disc patch(int column, int row) const {
    const float side = width / static_cast<float>(patches());
    const float radius = min(patch_radius, side / 2);
    const uint32_t bits = lattice_bits(column, row, seed + 3);
    const Vec2 share = Vec2(bits >> 24, bits >> 16 & 255) / 255.0F;
    return {Vec2(column, row) * side + radius + share * (side - 2 * radius), radius};
  }

  /// 1 in an oasis, and 1 - barrenness in the desert.
  [[nodiscard]] BIOTOPE_HD float fertility(Vec2 at, Vec2 drift) const {
    if (patch_radius > 0) {
      const Vec2 square = at * (static_cast<float>(patches()) / width);
      return patch(static_cast<int>(square.x), static_cast<int>(square.y)).covers(at)
                 ? 1
                 : 1 - barrenness;
    }
    const float noise =
        perlin((at.x - drift.x) / oasis_size, (at.y - drift.y) / oasis_size, seed + 3);
    return 1 - barrenness * clamped(0.7F - 6 * noise, 0.0F, 1.0F);
  }

  [[nodiscard]] BIOTOPE_HD Vec2 inside(Vec2 at, float margin) const {
    margin = min(margin, width / 2);
    return {clamped(at.x, margin, width - margin), clamped(at.y, margin, width - margin)};
  }

  [[nodiscard]] BIOTOPE_HD Bounds bounds() const { return {Vec2(width)}; }

  /// Clear of the rocks, with a chance in proportion to the fertility.
  [[nodiscard]] BIOTOPE_HD Vec2 place_for_food(uint64_t step, Random& random) const {
    constexpr int kMostTries = 64;
    if (patch_radius > 0) return place_among_patches(random);
    const Vec2 season = drift(step);
    Vec2 at = bounds().point(random);
    for (int tries = 1; tries < kMostTries; ++tries, at = bounds().point(random)) {
      if (rocks > 0 && under_rock(at)) continue;
      if (barrenness == 0 || random.uniform() < fertility(at, season)) break;
    }
    return at;
  }

  /// Patches may be too small a share of the map to hit by trying.
  [[nodiscard]] BIOTOPE_HD Vec2 place_among_patches(Random& random) const {
    constexpr int kMostTries = 64;
    const auto count = static_cast<uint32_t>(patches());
    const float across = patch(0, 0).radius * static_cast<float>(count) / width;
    const float in_patches = barrenness * kPi * across * across;
    Vec2 at{};
    for (int tries = 0; tries == 0 || (tries < kMostTries && rocks > 0 && under_rock(at));
         ++tries) {
      const auto column = static_cast<int>(random.below(count));
      const Disc disc = patch(column, static_cast<int>(random.below(count)));
      const bool is_inside = random.uniform() * (in_patches + 1 - barrenness) < in_patches;
      at = is_inside ? disc.point(random) : bounds().point(random);
    }
    return at;
  }

  [[nodiscard]] BIOTOPE_HD bool under_rock(Vec2 at) const {
    const Rock near = rock_near(at.x, at.y);
    return max(fabsf(at.x - near.centre.x), fabsf(at.y - near.centre.y)) < near.half_size;
  }
};

}  // namespace biotope::foragers
