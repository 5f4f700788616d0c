// Random founders and mutations. Only sums and products are used, so both back ends agree exactly.
#pragma once

#include "sim/engine/random.hpp"
#include "sim/machines/jointed/genome.hpp"

namespace biotope::machines::jointed {

/// Edits the genome in one row.
class Mutator {
 public:
  BIOTOPE_HD Mutator(const Genomes& genomes, Index row, const Random& random)
      : genomes_(genomes), row_(row), random_(random) {}

  /// Fills an empty genome with a torso and one to three parts, from which bodies must grow.
  BIOTOPE_HD void found() {
    shape_segment(0, random_.uniform(kLeastHalfLength, kMostHalfLength));
    for (int weight = 0; weight < first_weight_of(1); ++weight) at(weight) = nudge(1);
    for (uint32_t parts = 1 + random_.below(3); parts > 0; --parts) grow();
  }

  BIOTOPE_HD void mutate() {
    const uint32_t draw = random_.below(20);
    if (draw < 3) return grow();
    if (draw < 4) return shed();
    if (draw < 9) return reshape();
    // Small changes to many weights refine a gait, and large ones to a few find another.
    const bool bold = draw < 14;
    for (int weight = 0; weight < kWeights; ++weight) {
      if (random_.below(bold ? 32 : 4) != 0) continue;
      at(weight) = clamped(at(weight) + nudge(bold ? 1.5F : 0.2F), -kMostWeight, kMostWeight);
    }
  }

 private:
  [[nodiscard]] BIOTOPE_HD float& at(int weight) const { return genomes_.weights[weight][row_]; }

  /// Between -size and size, and more often small.
  BIOTOPE_HD float nudge(float size) {
    const float first = random_.uniform();
    return (first - random_.uniform()) * size;
  }

  /// Any part from `first` on that passes the test; -1 if there is none.
  template <class Test>
  BIOTOPE_HD int pick(int first, const Test& test) {
    int chosen = -1;
    uint32_t candidates = 0;
    for (int part = first; part < kParts; ++part) {
      if (test(part) && random_.below(++candidates) == 0) chosen = part;
    }
    return chosen;
  }

  BIOTOPE_HD void shape_segment(int part, float half_length) const {
    genomes_.radius[part][row_] = kSegmentRadius;
    genomes_.half_length[part][row_] = clamped(half_length, kLeastHalfLength, kMostHalfLength);
  }

  /// The brain at first ignores what the new part feels.
  BIOTOPE_HD void grow() {
    const int part = pick(1, [&](int one) {
      return !genomes_.has(one, row_) && genomes_.is_segment(parent_of(one), row_);
    });
    if (part < 0) return;
    if (random_.below(3) == 0) {
      genomes_.radius[part][row_] = random_.uniform(kLeastRadius, kLargestWheel);
    } else {
      shape_segment(part, random_.uniform(kLeastHalfLength, kMostHalfLength));
      genomes_.rest[part][row_] = random_.uniform(-0.5F, 0.5F);
    }
    for (int k = 0; k < kWeightsOfCommand; ++k) at(first_weight_of(part) + k) = nudge(1);
    for (int first = 1; first < first_weight_of(1); first += kWeightsOfHidden) {
      at(first + kTouch + part) = at(first + kAngle + part - 1) = 0;
    }
  }

  /// Takes the last part off a limb.
  BIOTOPE_HD void shed() {
    const int part = pick(1, [&](int one) {
      return genomes_.has(one, row_) && (one % 2 == 0 || !genomes_.has(one + 1, row_));
    });
    if (part < 0) return;
    genomes_.radius[part][row_] = genomes_.half_length[part][row_] = genomes_.rest[part][row_] = 0;
  }

  BIOTOPE_HD void reshape() {
    const int part = pick(0, [&](int one) { return genomes_.has(one, row_); });
    if (!genomes_.is_segment(part, row_)) {
      float& radius = genomes_.radius[part][row_];
      radius = clamped(radius + nudge(0.1F), kLeastRadius, kLargestWheel);
      return;
    }
    shape_segment(part, genomes_.half_length[part][row_] + nudge(0.12F));
    if (part == 0) return;
    const float rest = genomes_.rest[part][row_] + nudge(0.12F);
    genomes_.rest[part][row_] = rest - rintf(rest);
  }

  const Genomes& genomes_;
  Index row_;
  Random random_;
};

}  // namespace biotope::machines::jointed
