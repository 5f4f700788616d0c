#pragma once

#include "sim/engine/reduction.hpp"
#include "sim/engine/world.hpp"
#include "sim/particles/formulas.hpp"
#include "sim/particles/kinetics.hpp"
#include "sim/particles/molecule_finder.hpp"
#include "sim/particles/pair_engine.hpp"
#include "sim/particles/vesicles.hpp"

namespace biotope::particles {

struct MotionOf {
  State state;

  BIOTOPE_HD MotionBounds operator()(Index i) const {
    const auto square = [](Vec3 v) { return fabsf(v.x * v.x + v.y * v.y + v.z * v.z); };
    const Vec3 position = state.at(state.position, i);
    const uint32_t furthest = max(bits_of(fabsf(position.x)), bits_of(fabsf(position.y)));
    return {bits_of(square(state.at(state.velocity, i))), max(furthest, bits_of(fabsf(position.z))),
            bits_of(square(position - state.at(state.reference, i)))};
  }
};

/// Sums over the particles' displacements d from their origins.
struct Displacements {
  double sum[3] = {};
  double weighted[3] = {};  ///< By mass.
  double squares = 0;

  BIOTOPE_HD void merge(const Displacements& other) {
    for (int axis = 0; axis < 3; ++axis) {
      sum[axis] += other.sum[axis];
      weighted[axis] += other.weighted[axis];
    }
    squares += other.squares;
  }
};

struct DisplacementOf {
  State state;

  BIOTOPE_HD Displacements operator()(Index i) const {
    Displacements one;
    BIOTOPE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (axis == state.box.dimensions) break;
      one.sum[axis] = state.unwrapped(axis, i) - state.origin[axis][i];
      one.weighted[axis] = one.sum[axis] * state.mass[i];
      one.squares += one.sum[axis] * one.sum[axis];
    }
    return one;
  }
};

/// The size of the largest of the particles' charges.
struct LargestCharge {
  float size = 0;

  BIOTOPE_HD void merge(const LargestCharge& other) { size = max(size, other.size); }
};

struct FormalChargeOf {
  State state;

  BIOTOPE_HD LargestCharge operator()(Index i) const { return {fabsf(state.formal_charge[i])}; }
};

struct ChemistryTotals {
  MoleculeTotals molecules;
  uint32_t strands;
  VesicleTotals vesicles;
};

struct Measurements {
  Index count;
  Kinetics kinetics;
  ForceTotals forces;
  Displacements displacements;
  ReactionTotals reaction_totals;
  std::optional<ChemistryTotals> chemistry;  ///< Empty in a scene without bonds.
};

Metrics list_metrics(const Settings& settings, const Measurements& measured);

}  // namespace biotope::particles
