// What a jointed machine is made of: a torso, four limbs of up to two parts, and a recurrent
// network.
//
//     4 - 3 \       / 1 - 2
//            0 ----
//     8 - 7 /       \ 5 - 6
#pragma once

#include "sim/engine/table.hpp"
#include "sim/machines/genome.hpp"

namespace biotope::machines::jointed {

inline constexpr int kParts = 9;
inline constexpr int kHinges = kParts - 1;

BIOTOPE_HD constexpr int parent_of(int part) { return part % 2 == 1 ? 0 : part - 1; }

/// 1 for a part that hangs from its parent's front end, and -1 from its back end.
BIOTOPE_HD constexpr float end_of_parent(int part) { return part % 4 == 3 ? -1 : 1; }

inline constexpr float kSegmentRadius = 0.1F;
inline constexpr float kSegmentDensity = 3;  ///< kg/m.
inline constexpr float kLeastHalfLength = 0.15F;
inline constexpr float kMostHalfLength = 0.5F;
inline constexpr float kLargestWheel = 0.35F;

enum Sense : uint8_t {
  kTilt,
  kUpright,
  kRiseAhead,
  kGapAhead,
  kTouch,                    ///< One for each part.
  kAngle = kTouch + kParts,  ///< One for each hinge.
  kSenses = kAngle + kHinges,
};

/// Each hidden neuron has a bias and reads the senses and all hidden neurons, as they were a step
/// before. Each hinge's command has a bias and reads the hidden neurons.
inline constexpr int kHidden = 6;
inline constexpr int kWeightsOfHidden = 1 + kSenses + kHidden;
inline constexpr int kWeightsOfCommand = 1 + kHidden;
inline constexpr int kWeights = kHidden * kWeightsOfHidden + kHinges * kWeightsOfCommand;

BIOTOPE_HD constexpr int first_weight_of(int part) {
  return kHidden * kWeightsOfHidden + (part - 1) * kWeightsOfCommand;
}

/// A body plan is a number of limb segments and of wheels.
inline constexpr Index kSegmentCounts = kHinges + 1;
inline constexpr Index kWheelCounts = 5;
inline constexpr Index kBodyPlans = kSegmentCounts * kWheelCounts;

/// A part without a radius is not there, and one without a length is a wheel.
struct Genomes {
  Planes<float> radius;
  Planes<float> half_length;
  Planes<float> rest;  ///< Its angle to its parent at a command of 0, in turns.
  Planes<float> weights;
  uint32_t* lineage;  ///< The founder's row.

  template <class Column>
  static Genomes of(const Column& column) {
    return {column("radius", kParts, 0.0F), column("half_length", kParts, 0.0F),
            column("rest", kParts, 0.0F), column("weights", kWeights, 0.0F),
            column("lineage", 1, 0U)[0]};
  }

  [[nodiscard]] BIOTOPE_HD bool has(int part, Index row) const { return radius[part][row] > 0; }
  [[nodiscard]] BIOTOPE_HD bool is_segment(int part, Index row) const {
    return half_length[part][row] > 0;
  }

  [[nodiscard]] BIOTOPE_HD Index plan(Index row) const {
    Index plan = 0;
    for (int part = 1; part < kParts; ++part) {
      if (has(part, row)) plan += is_segment(part, row) ? 1 : kSegmentCounts;
    }
    return plan;
  }

  BIOTOPE_HD void copy(Index row, const Genomes& from, Index from_row) const {
    for (int part = 0; part < kParts; ++part) {
      radius[part][row] = from.radius[part][from_row];
      half_length[part][row] = from.half_length[part][from_row];
      rest[part][row] = from.rest[part][from_row];
    }
    for (int weight = 0; weight < kWeights; ++weight)
      weights[weight][row] = from.weights[weight][from_row];
    lineage[row] = from.lineage[from_row];
  }
};

template <class F>
BIOTOPE_HD F part_mass(const F& radius, const F& half_length) {
  return mul_add(half_length, F(2 * kSegmentDensity), wheel_mass(radius));
}

template <class F>
BIOTOPE_HD F part_inertia(const F& radius, const F& half_length) {
  return part_mass(radius, half_length) *
         mul_add(half_length * half_length, F(1.0F / 3), radius * radius * 0.5F);
}

}  // namespace biotope::machines::jointed
