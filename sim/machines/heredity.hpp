// Random founders and mutations. Only sums and products are used, so both back ends agree exactly.
#pragma once

#include "sim/engine/random.hpp"
#include "sim/machines/genome.hpp"

namespace biotope::machines {

enum class Mutation : uint8_t { kAdd, kRemove, kMove, kChange, kWeights, kNothing };

/// Edits the genome in one row. Where there is no room to add or move a part, one is changed
/// instead, and a body with no parts to work on gains one.
class Mutator {
 public:
  BIOTOPE_HD Mutator(const Genomes& genomes, Index row, const Random& random)
      : genomes_(genomes), row_(row), random_(random) {}

  /// Fills an empty genome with anything from no parts to nine.
  BIOTOPE_HD void found() {
    for (uint32_t parts = random_.below(kNodes + 1); parts > 0; --parts) add(pick(false));
  }

  BIOTOPE_HD void mutate() {
    const uint32_t draw = random_.below(20);
    mutate(draw < 3    ? Mutation::kAdd
           : draw < 6  ? Mutation::kRemove
           : draw < 8  ? Mutation::kMove
           : draw < 13 ? Mutation::kChange
           : draw < 19 ? Mutation::kWeights
                       : Mutation::kNothing);
  }

  BIOTOPE_HD void mutate(Mutation mutation) {
    if (mutation == Mutation::kNothing) return;
    const int filled = pick(true);
    const int vacant = pick(false);
    if (filled < 0 || (mutation == Mutation::kAdd && vacant >= 0)) return add(vacant);
    if (mutation == Mutation::kMove && vacant >= 0) return move(filled, vacant);
    if (mutation == Mutation::kRemove) return remove(filled);
    if (mutation == Mutation::kWeights) return perturb_weights();
    change(filled);
  }

 private:
  /// Wheels come in sizes, 4 cm apart, so that rims and the chassis are level with each other or at
  /// least 2 cm off. With any radius allowed, evolution tunes a clearance down to 2 mm, and the
  /// machine then works only on perfectly hard ground.
  static constexpr float kSizesPerMetre = 25;
  static constexpr int kLeastSize = 4;
  static constexpr int kMostSize = 12;

  BIOTOPE_HD void set_size(int node, int size) const {
    genomes_.radius[node][row_] = static_cast<float>(size) / kSizesPerMetre;
  }

  [[nodiscard]] BIOTOPE_HD bool holds(int node, Part part) const {
    return genomes_.part(node, row_) == part;
  }

  /// Any node that is filled, or any that is not; -1 if there is none.
  BIOTOPE_HD int pick(bool filled) {
    int chosen = -1;
    uint32_t candidates = 0;
    for (int node = 0; node < kNodes; ++node) {
      if (holds(node, Part::kEmpty) != filled && random_.below(++candidates) == 0) chosen = node;
    }
    return chosen;
  }

  /// Between -size and size, and more often small.
  BIOTOPE_HD float nudge(float size) {
    const float first = random_.uniform();
    return (first - random_.uniform()) * size;
  }

  BIOTOPE_HD void add(int node) {
    const bool wheel = random_.below(2) == 0;
    if (wheel) {
      set_size(node, kLeastSize + static_cast<int>(random_.below(kMostSize - kLeastSize + 1)));
      genomes_.bias[node][row_] = random_.uniform(-1, 1);
    } else {
      genomes_.direction[node][row_] = random_.uniform(-180, 180);
      genomes_.cone[node][row_] = random_.uniform(kLeastCone, kMostCone);
    }
    for (int other = 0; other < kNodes; ++other) {
      if (!holds(other, wheel ? Part::kSensor : Part::kWheel)) continue;
      genomes_.weight(wheel ? node : other, wheel ? other : node)[row_] = random_.uniform(-1, 1);
    }
  }

  BIOTOPE_HD void remove(int node) {
    genomes_.radius[node][row_] = 0;
    genomes_.bias[node][row_] = 0;
    genomes_.direction[node][row_] = 0;
    genomes_.cone[node][row_] = 0;
    for (int other = 0; other < kNodes; ++other) {
      genomes_.weight(node, other)[row_] = 0;
      genomes_.weight(other, node)[row_] = 0;
    }
  }

  /// The part takes its links with it.
  BIOTOPE_HD void move(int from, int to) {
    genomes_.radius[to][row_] = genomes_.radius[from][row_];
    genomes_.bias[to][row_] = genomes_.bias[from][row_];
    genomes_.direction[to][row_] = genomes_.direction[from][row_];
    genomes_.cone[to][row_] = genomes_.cone[from][row_];
    for (int other = 0; other < kNodes; ++other) {
      if (other == from || other == to) continue;
      genomes_.weight(to, other)[row_] = genomes_.weight(from, other)[row_];
      genomes_.weight(other, to)[row_] = genomes_.weight(other, from)[row_];
    }
    remove(from);
  }

  BIOTOPE_HD void change(int node) {
    if (holds(node, Part::kWheel)) {
      const auto size =
          static_cast<int>(round_nearest(genomes_.radius[node][row_] * kSizesPerMetre));
      const bool grow = size <= kLeastSize || (size < kMostSize && random_.below(2) == 0);
      return set_size(node, grow ? size + 1 : size - 1);
    }
    float& direction = genomes_.direction[node][row_];
    direction += nudge(40);
    if (fabsf(direction) > 180) direction -= copysignf(360, direction);
    float& cone = genomes_.cone[node][row_];
    cone = clamped(cone + nudge(15), kLeastCone, kMostCone);
  }

  BIOTOPE_HD void perturb_weights() {
    for (int wheel = 0; wheel < kNodes; ++wheel) {
      if (!holds(wheel, Part::kWheel)) continue;
      perturb(genomes_.bias[wheel][row_]);
      for (int sensor = 0; sensor < kNodes; ++sensor) {
        if (holds(sensor, Part::kSensor)) perturb(genomes_.weight(wheel, sensor)[row_]);
      }
    }
  }

  BIOTOPE_HD void perturb(float& weight) {
    weight = clamped(weight + nudge(0.5F), -kMostWeight, kMostWeight);
  }

  const Genomes& genomes_;
  Index row_;
  Random random_;
};

}  // namespace biotope::machines
