#pragma once

#include <algorithm>
#include <cstdint>

#include "host/app/console.hpp"

namespace biotope {

/// Finds how many steps to take at once, so that whoever waits is heard about every `seconds`.
class Pace {
 public:
  explicit Pace(double seconds, uint64_t least = 1) : seconds_(seconds), least_(least) {}

  /// Calls `advance` with a number of steps up to `most`, and returns that number.
  template <class Advance>
  uint64_t take(uint64_t most, const Advance& advance) {
    const uint64_t steps = std::min(most, batch_);
    const Stopwatch watch;
    advance(steps);
    const double taken = watch.seconds();
    if (taken < seconds_ / 2 && steps == batch_) batch_ *= 2;
    if (taken > seconds_ * 2) batch_ = std::max(steps / 2, least_);
    return steps;
  }

 private:
  double seconds_;
  uint64_t least_;
  uint64_t batch_ = least_;
};

}  // namespace biotope
