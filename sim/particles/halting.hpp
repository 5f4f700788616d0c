// How queued work stops without the host. A move that takes a particle too far from its reference
// position halts the force pass that would follow it, and everything after that does nothing. The
// host finds the halt at its next look, rebuilds the lists at that pass's own positions, and goes
// on from there.
#pragma once

#include "sim/engine/atomics.hpp"

namespace biotope::particles {

/// The largest of each, as the bits of a float: integers have a quick maximum, and a NaN wins it.
struct MotionBounds {
  uint32_t speed2 = 0;
  uint32_t coordinate = 0;
  uint32_t displacement2 = 0;  ///< From a reference position.

  BIOTOPE_HD void merge(const MotionBounds& other) {
    speed2 = max(speed2, other.speed2);
    coordinate = max(coordinate, other.coordinate);
    displacement2 = max(displacement2, other.displacement2);
  }
};

/// All that the host reads back.
struct SegmentStatus {
  static constexpr uint64_t kNever = ~uint64_t{0};

  uint64_t step = 0;  ///< The first step of the segment that is running.
  uint64_t halted_at = kNever;
  uint64_t list_room = 0;  ///< What the last build needed, in the pair engine's own unit.
  MotionBounds motion{};

  /// Of the lists, and infinite without any. Kept on the device so that graphs outlast a change.
  float skin = 0;

  /// The square of how far a particle may move before the lists may lack one of its pairs.
  [[nodiscard]] BIOTOPE_HD float max_displacement2() const { return skin * skin / 4; }
};

/// A moment in a segment. Each step has eight: force passes are odd, and the rest is even.
struct HaltCheck {
  static constexpr uint32_t kPerStep = 8;

  SegmentStatus* status;
  uint32_t moment;
  uint32_t next_pass;  ///< The moment of the force pass that follows.

  static constexpr uint32_t before_step(uint32_t step) { return step * kPerStep; }
  static constexpr uint32_t of_pass(uint32_t step, uint32_t pass) {
    return step * kPerStep + 2 * pass + 1;
  }

  [[nodiscard]] BIOTOPE_HD uint64_t now() const { return status->step * kPerStep + moment; }
  [[nodiscard]] BIOTOPE_HD bool halted() const { return status->halted_at <= now(); }

  BIOTOPE_HD void halt_now() const { atomic_min(&status->halted_at, now()); }
  BIOTOPE_HD void halt_next_pass() const {
    atomic_min(&status->halted_at, status->step * kPerStep + next_pass);
  }
  BIOTOPE_HD void halt_if_too_far(float displacement2) const {
    if (displacement2 > status->max_displacement2()) halt_next_pass();
  }
};

template <class Rule>
struct UnlessHalted {
  HaltCheck halt_check;
  Rule rule;

  BIOTOPE_HD void operator()(Index i) const {
    if (!halt_check.halted()) rule(i);
  }
};

/// On the host the halt is looked at once, which leaves the loop free to vectorise.
template <class Backend, class Rule>
void unless_halted(Backend& backend, const char* stage_name, const HaltCheck& halt_check,
                   Index count, const Rule& rule) {
  if constexpr (Backend::kOnHost) {
    if (!halt_check.halted()) backend.for_each(stage_name, count, rule);
  } else {
    backend.for_each(stage_name, count, UnlessHalted<Rule>{halt_check, rule});
  }
}

/// A pass that was halted for stale lists may go ahead after all if they are rebuilt just before
/// it.
struct ClearHalt {
  HaltCheck halt_check;

  BIOTOPE_HD void operator()(Index /*only*/) const {
    if (halt_check.status->halted_at == halt_check.now())
      halt_check.status->halted_at = SegmentStatus::kNever;
    if (!halt_check.halted()) halt_check.status->list_room = 0;
  }
};

struct EndSegment {
  SegmentStatus* status;
  uint32_t steps;

  BIOTOPE_HD void operator()(Index /*only*/) const { status->step += steps; }
};

}  // namespace biotope::particles
