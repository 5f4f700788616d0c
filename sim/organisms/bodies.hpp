// The organisms' columns, as rules see them.
#pragma once

#include "sim/core/population.hpp"
#include "sim/organisms/ledger.hpp"
#include "sim/organisms/settings.hpp"

namespace biotope::organisms {

enum class Death : uint8_t { kStarved, kAged, kRemoved };
inline constexpr const char* kDeathNames[] = {"starved", "aged", "removed"};

/// A column of points or directions.
struct Pairs : Planes<float> {
  [[nodiscard]] BIOTOPE_HD Vec2 at(size_t row) const { return {data[row], data[stride + row]}; }

  BIOTOPE_HD void put(size_t row, Vec2 value) const {
    data[row] = value.x;
    data[stride + row] = value.y;
  }
};

BIOTOPE_HD float length_squared(Vec2 v) { return v.x * v.x + v.y * v.y; }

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

/// Where new things appear: within a disc, or anywhere if its radius is negative.
struct Landing {
  Vec2 centre{};
  float radius = -1;

  [[nodiscard]] BIOTOPE_HD Vec2 point(Vec2 pond, Random& random) const {
    const float first = random.uniform();
    const float second = random.uniform();
    if (radius < 0) return pond * Vec2(first, second);
    const Vec2 at = centre + radius * sqrtf(first) * rotation((2 * second - 1) * kPi);
    return {clamped(at.x, 0.0F, pond.x), clamped(at.y, 0.0F, pond.y)};
  }

  [[nodiscard]] BIOTOPE_HD bool covers(Vec2 at) const {
    return length_squared(at - centre) <= radius * radius;
  }
};

/// Rules that only change a slot's own values run on vacant slots too, so that they vectorise.
struct Bodies {
  Pairs position;
  Pairs facing;
  float* genes[kGenes];
  float* radius;
  float* mouth;
  float* breedability;
  uint32_t* age;
  uint32_t* stomach;
  uint32_t* digesting;  ///< Steps until a full stomach empties.
  double* energy;
  double* upkeep_paid;
  double* walls_paid;

  /// Lists the columns once, for both set-up and the device: `column(name, width, T{})` gives the
  /// Planes<T> of each.
  template <class Column>
  static Bodies of(const Column& column) {
    const auto one = [&](const char* name, auto zero) { return column(name, 1, zero)[0]; };
    return {{column("position", 2, 0.0F)},
            {column("facing", 2, 0.0F)},
            {one(kGeneNames[kDiet], 0.0F), one(kGeneNames[kSize], 0.0F),
             one(kGeneNames[kSpeed], 0.0F), one(kGeneNames[kSight], 0.0F)},
            one("radius", 0.0F),
            one("mouth", 0.0F),
            one("breedability", 0.0F),
            one("age", 0U),
            one("stomach", 0U),
            one("digesting", 0U),
            one("energy", 0.0),
            one("upkeep_paid", 0.0),
            one("walls_paid", 0.0)};
  }

  /// All but the genes.
  BIOTOPE_HD void start_life(Index slot, Vec2 at, const Settings& settings, Random& random) const {
    position.put(slot, at);
    facing.put(slot, rotation(random.uniform(-kPi, kPi)));
    radius[slot] = settings.anatomy.birth_size;
    mouth[slot] = breedability[slot] = 0;
    age[slot] = stomach[slot] = digesting[slot] = 0;
    energy[slot] = quantised(settings.metabolism.birth_energy);
    upkeep_paid[slot] = walls_paid[slot] = 0;
  }

  BIOTOPE_HD void draw_genes(Index slot, Random& random) const {
    for (float* gene : genes) gene[slot] = random.uniform();
  }
};

}  // namespace biotope::organisms
