// Every force but that of the pair engine is a term: bonds, Ewald's mesh, external fields. Terms
// add to one column, which the pair engine reads as it moves the particles.
#pragma once

#include <memory>
#include <vector>

#include "sim/engine/reduction.hpp"
#include "sim/particles/halting.hpp"
#include "sim/particles/state.hpp"

namespace biotope::particles {

/// What a force adds to the metrics.
struct ForceTotals {
  double energy = 0;
  double coulomb = 0;  ///< Coulomb's share of `energy`.
  double virial = 0;   ///< The sum of r . F: what `energy` loses as lengths grow, -L dU/dL.
  int64_t pairs = 0;   ///< Within reach of each other.

  BIOTOPE_HD void merge(const ForceTotals& other) {
    energy += other.energy;
    coulomb += other.coulomb;
    virial += other.virial;
    pairs += other.pairs;
  }
};

/// Where a term puts its forces. The first overwrites, so that the column needs no clearing.
struct ForceColumn {
  Planes<float> planes;
  int dimensions;
  bool overwrites;

  BIOTOPE_HD void add(Index i, Vec3 force) const {
    BIOTOPE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (axis == dimensions) break;
      float& sum = planes[axis][i];
      sum = overwrites ? force[axis] : sum + force[axis];
    }
  }
};

class ForceTerm {
 public:
  ForceTerm() = default;
  ForceTerm(const ForceTerm&) = delete;
  ForceTerm& operator=(const ForceTerm&) = delete;
  virtual ~ForceTerm() = default;

  /// Queues the forces at the probes, unless the halt is closed.
  virtual void add_forces(const State& state, const HaltCheck& halt_check, ForceColumn column) = 0;

  /// Between steps.
  virtual ForceTotals measure(const State& state) = 0;
};

using ForceTerms = std::vector<std::unique_ptr<ForceTerm>>;

template <class Law>
struct AddForceOf {
  static constexpr Index kGrain = 512;

  State state;
  Law law;
  ForceColumn column;

  BIOTOPE_HD void operator()(Index i) const { column.add(i, law.force(state, i)); }
};

template <class Law>
struct TotalsOf {
  State state;
  Law law;

  BIOTOPE_HD ForceTotals operator()(Index i) const { return law.totals(state, i); }
};

/// A term in which each particle gathers its own force. `Law` has `force(state, i)`, and
/// `totals(state, i)` for that particle's share.
template <class Backend, class Law>
class GatheredTerm final : public ForceTerm {
 public:
  GatheredTerm(Backend& backend, const char* stage_name, Law law)
      : backend_(backend), stage_name_(stage_name), law_(law), totals_(backend) {}

  void add_forces(const State& state, const HaltCheck& halt_check, ForceColumn column) override {
    unless_halted(backend_, stage_name_, halt_check, state.count,
                  AddForceOf<Law>{state, law_, column});
  }

  ForceTotals measure(const State& state) override {
    return totals_(backend_, state.count, TotalsOf<Law>{state, law_});
  }

 private:
  Backend& backend_;
  const char* stage_name_;
  Law law_;
  Totals totals_;
};

}  // namespace biotope::particles
