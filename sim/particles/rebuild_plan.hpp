// When neighbour lists are rebuilt, and how far beyond the reach they look. Both decide the order
// of sums, so they follow from the state alone, never from the clock, and are saved with it.
#pragma once

#include "sim/engine/snapshot.hpp"

namespace biotope::particles {

/// What a pair engine's work costs, in force passes over a list with no skin.
struct ListCosts {
  float rebuild;

  /// Lists hold pairs this many reaches further than asked, as clusters of particles do.
  float blur;

  /// The share of the skin that a force pass pays for: less than all if it skips distant pairs.
  float skin_paid;

  /// Whether a halt costs nothing. If it does, rebuilds are planned so as to come just before one.
  bool halts_are_free;
};

/// What the plan has to allow for.
struct RebuildInputs {
  float stride;  ///< How far the fastest particle goes in a step.
  float reach;
  int dimensions;
  uint32_t passes;  ///< In a step.
};

struct RebuildPlan {
  /// The plan is reviewed at each multiple of this many steps.
  static constexpr uint64_t kReviewEvery = 32;

  float skin = 0;         ///< 0 until the first lists are built.
  uint32_t interval = 1;  ///< Steps that the lists are expected to last.
  uint64_t built_at = 0;

  /// Picks the cheapest skin, but keeps the present one if it is nearly as good: a change means
  /// rebuilding at once. Returns whether it changed.
  bool review(const ListCosts& costs, const RebuildInputs& inputs);

  /// Whether a rebuild at this step should sort the particles too: about one in each review's time.
  [[nodiscard]] bool reorders_at(uint64_t step) const { return step % kReviewEvery < interval; }

  static RebuildPlan from(const TableData& table);
  [[nodiscard]] TableData table() const;
};

/// Steps that are queued, or replayed, as one piece. Only the first may rebuild the lists.
struct Segment {
  uint32_t steps = 0;
  uint32_t first_pass = 0;  ///< Above 0 when going on from a halt inside a step.
  uint32_t parity = 0;      ///< Of the first step.
  bool swapped = false;     ///< Which half of the table's double buffers is in use.
  bool opens = false;       ///< Whether the first step has yet to be opened.
  bool rebuilds = false;
  bool reorders = false;
  bool closes = false;  ///< Whether the last step must leave the next one unopened.

  /// Takes as many of `wanted` steps as one of a few lengths, so that a few graphs serve any run.
  /// Rebuilding and closing get a step to themselves, and so multiply only the shortest.
  void take(uint64_t wanted, bool ends_batch) {
    const uint64_t plain = rebuilds ? 1 : wanted - (ends_batch ? 1 : 0);
    steps = plain >= 16 ? 16 : plain >= 4 ? 4 : 1;
    closes = ends_batch && steps == wanted;
  }

  [[nodiscard]] uint64_t key() const {
    return steps << 9 | (swapped ? 256U : 0U) | (reorders ? 128U : 0U) | first_pass << 4 |
           parity << 3 | (opens ? 4U : 0U) | (rebuilds ? 2U : 0U) | (closes ? 1U : 0U);
  }
};

}  // namespace biotope::particles
