#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "host/lib/stopwatch.hpp"

namespace biotope {

/// Finds how many steps to take at once, so that whoever waits is heard about every `seconds`.
class BatchSizer {
 public:
  /// Short enough that Ctrl-C and the progress bar feel immediate.
  static constexpr double kResponsive = 0.2;

  /// Always the same number, for profilers.
  static BatchSizer fixed(uint64_t steps) {
    BatchSizer batches(0);
    batches.batch_ = steps;
    return batches;
  }

  /// It waits longer, up to a few seconds, to take `worthwhile` steps at once.
  explicit BatchSizer(double seconds, uint64_t worthwhile = 1)
      : seconds_(seconds), worthwhile_(worthwhile) {}

  /// Calls `advance` with a number of steps up to `most`, and returns that number. It starts with
  /// one. Batches end at multiples of their length, so that a GPU meets the same work again.
  template <class Advance>
  uint64_t take(uint64_t step, uint64_t most, const Advance& advance) {
    const uint64_t steps = std::min(most, batch_ - step % batch_);
    const Stopwatch watch;
    advance(steps);
    if (seconds_ == 0) return steps;
    const double each = watch.seconds() / static_cast<double>(steps);
    const auto lasting = [&](double seconds) {
      return std::bit_floor(static_cast<uint64_t>(std::clamp(seconds / each, 1.0, 0x1p40)));
    };
    const uint64_t least = std::min(worthwhile_, lasting(kLongestSeconds));
    batch_ = std::max(std::min(lasting(seconds_), 2 * batch_), least);
    return steps;
  }

 private:
  static constexpr double kLongestSeconds = 4;

  double seconds_;
  uint64_t worthwhile_;
  uint64_t batch_ = 1;
};

}  // namespace biotope
