// What each back end writes for itself to find pairs, sum their forces and move the particles.
#pragma once

#include <memory>

#include "sim/particles/force_term.hpp"
#include "sim/particles/integrators.hpp"
#include "sim/particles/reach.hpp"
#include "sim/particles/rebuild_plan.hpp"

namespace biotope::particles {

/// How far beyond a pair's reach the lists look: the skin, and enough that rounding loses no pair.
struct Margin {
  float extra;

  BIOTOPE_HD Margin(const Box& box, float skin) : extra(skin + box.wrapping_error()) {}

  /// The distance within which a pair of this reach is listed.
  template <class V>
  [[nodiscard]] BIOTOPE_HD V limit(const V& reach) const {
    constexpr float kRounding = 1.00001F;
    return mul_add(reach, V(kRounding), V(extra * kRounding));
  }

  template <class V>
  [[nodiscard]] BIOTOPE_HD V limit2(const V& reach) const {
    return limit(reach) * limit(reach);
  }
};

/// Finds neighbours and sums their forces. An engine serves one set of particles and one law.
class PairEngine {
 public:
  PairEngine() = default;
  PairEngine(const PairEngine&) = delete;
  PairEngine& operator=(const PairEngine&) = delete;
  virtual ~PairEngine() = default;

  /// Whether it is what would be made for these reaches, given the same count and the same keys.
  [[nodiscard]] virtual bool serves(const State& /*state*/, const ReachSummary& /*reaches*/) const {
    return false;
  }

  /// Null if the engine keeps no lists, and so needs no `order`, `build` or `make_room`.
  [[nodiscard]] virtual const ListCosts* list_costs() const { return nullptr; }

  /// How to sort the particles, by their reference positions alone. Sorting them again must change
  /// nothing. Unless a new order is `due`, an engine may return null and leave them as they are.
  virtual const Index* order(const IntegratorStage& /*next*/, bool /*due*/) { return nullptr; }

  /// Lists each pair of the particles whose reference positions are within the status's skin of
  /// their reach, unless it is excluded, and gets ready for `next`. If it lacks room, it halts that
  /// stage.
  virtual void build(const IntegratorStage& /*next*/) {}

  /// After a halt: grows to the `list_room` that was needed.
  virtual void make_room(uint64_t /*list_room*/) {}

  /// Once lists exist: tries out whatever changes the speed and never the result.
  virtual void tune(const IntegratorStage& /*next*/) {}

  /// Moves every particle by a phase that needs no new forces.
  virtual void open(const IntegratorStage& stage) = 0;

  /// Evaluates the pair forces at the probes, adds those of the terms, and moves every particle.
  virtual void evaluate(const IntegratorStage& stage) = 0;

  /// At the positions that `next` would open from.
  virtual ForceTotals measure(const IntegratorStage& next) = 0;
};

std::unique_ptr<PairEngine> make_pair_engine(CpuBackend& backend, const State& state,
                                             const ReachSummary& reaches);
std::unique_ptr<PairEngine> make_pair_engine(CudaBackend& backend, const State& state,
                                             const ReachSummary& reaches);

}  // namespace biotope::particles
