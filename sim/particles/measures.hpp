#pragma once

#include "sim/core/reduction.hpp"
#include "sim/core/world.hpp"
#include "sim/particles/components.hpp"
#include "sim/particles/formulas.hpp"
#include "sim/particles/pair_engine.hpp"
#include "sim/particles/settings.hpp"

namespace biotope::particles {

struct MotionOf {
  State state;

  BIOTOPE_HD Motion operator()(Index i) const {
    const auto square = [](Vec3 v) { return fabsf(v.x * v.x + v.y * v.y + v.z * v.z); };
    const Vec3 position = state.at(state.position, i);
    const uint32_t furthest = greater(bits_of(fabsf(position.x)), bits_of(fabsf(position.y)));
    return {bits_of(square(state.at(state.velocity, i))),
            greater(furthest, bits_of(fabsf(position.z))),
            bits_of(square(position - state.at(state.anchor, i)))};
  }
};

/// Momentum along each axis, then kinetic energy.
using Kinetics = Sums<double, 4>;

struct KineticsOf {
  State state;

  BIOTOPE_HD Kinetics operator()(Index i) const {
    const Vec3 v = state.at(state.velocity, i);
    const double mass = state.mass[i];
    const double speed2 = double{v.x} * v.x + double{v.y} * v.y + double{v.z} * v.z;
    return {{mass * v.x, mass * v.y, mass * v.z, mass * speed2 / 2}};
  }
};

/// The size of the largest of the particles' charges.
struct LargestCharge {
  float size = 0;

  BIOTOPE_HD void merge(const LargestCharge& other) { size = greater(size, other.size); }
};

struct FormalChargeOf {
  State state;

  BIOTOPE_HD LargestCharge operator()(Index i) const { return {fabsf(state.formal_charge[i])}; }
};

/// `pairs.energy` is all the potential energy, and `released` what reactions have let go.
Metrics list_metrics(const State& state, const Kinetics& kinetics, const PairTotals& pairs,
                     double released);

void add_chemistry_metrics(const Settings& settings, const MoleculeTotals& totals,
                           const Ledger& ledger, Metrics& metrics);

}  // namespace biotope::particles
