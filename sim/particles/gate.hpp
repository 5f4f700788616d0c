// How queued work stops without the host. A move that takes a particle too far from its anchor
// halts the force pass that would follow it, and everything after that does nothing. The host finds
// the halt at its next look, rebuilds the lists at that pass's own positions, and goes on from
// there.
#pragma once

#include "sim/core/atomics.hpp"

namespace biotope::particles {

/// The largest of each, as the bits of a float: integers have a quick maximum, and a NaN wins it.
struct Motion {
  uint32_t speed2 = 0;
  uint32_t coordinate = 0;
  uint32_t strayed2 = 0;  ///< From an anchor.

  BIOTOPE_HD void merge(const Motion& other) {
    speed2 = greater(speed2, other.speed2);
    coordinate = greater(coordinate, other.coordinate);
    strayed2 = greater(strayed2, other.strayed2);
  }
};

/// All that the host reads back.
struct Progress {
  static constexpr uint64_t kNever = ~uint64_t{0};

  uint64_t step = 0;  ///< The first step of the segment that is running.
  uint64_t halted_at = kNever;
  uint64_t list_room = 0;  ///< What the last build needed, in the pair engine's own unit.
  Motion motion{};
};

/// A moment in a segment. Each step has eight: force passes are odd, and the rest is even.
struct Gate {
  static constexpr uint32_t kPerStep = 8;

  Progress* progress;
  uint32_t moment;
  uint32_t next_pass;  ///< The moment of the force pass that follows.

  static constexpr uint32_t before_step(uint32_t step) { return step * kPerStep; }
  static constexpr uint32_t of_pass(uint32_t step, uint32_t pass) {
    return step * kPerStep + 2 * pass + 1;
  }

  [[nodiscard]] BIOTOPE_HD uint64_t now() const { return progress->step * kPerStep + moment; }
  [[nodiscard]] BIOTOPE_HD bool closed() const { return progress->halted_at <= now(); }

  BIOTOPE_HD void halt_now() const { atomic_min(&progress->halted_at, now()); }
  BIOTOPE_HD void halt_next_pass() const {
    atomic_min(&progress->halted_at, progress->step * kPerStep + next_pass);
  }
};

template <class Rule>
struct Gated {
  Gate gate;
  Rule rule;

  BIOTOPE_HD void operator()(Index i) const {
    if (!gate.closed()) rule(i);
  }
};

/// On the host the gate is looked at once, which leaves the loop free to vectorise.
template <class Backend, class Rule>
void unless_halted(Backend& backend, const char* stage_name, const Gate& gate, Index count,
                   const Rule& rule) {
  if constexpr (Backend::kOnHost) {
    if (!gate.closed()) backend.for_each(stage_name, count, rule);
  } else {
    backend.for_each(stage_name, count, Gated<Rule>{gate, rule});
  }
}

/// A pass that was halted for stale lists may go ahead after all if they are rebuilt just before
/// it.
struct Reopen {
  Gate gate;

  BIOTOPE_HD void operator()(Index /*only*/) const {
    if (gate.progress->halted_at == gate.now()) gate.progress->halted_at = Progress::kNever;
    if (!gate.closed()) gate.progress->list_room = 0;
  }
};

struct EndSegment {
  Progress* progress;
  uint32_t steps;

  BIOTOPE_HD void operator()(Index /*only*/) const { progress->step += steps; }
};

}  // namespace biotope::particles
