// A long run that does all that a long run does, to see that its memory stays flat.
#pragma once

#include "bench/bench.hpp"

namespace biotope::bench {

/// Steps, measures, saves and changes the seed, over and over, and requires balanced books and
/// finite metrics throughout. Returns the most memory held in the second half, on the host and the
/// device, over the most in the first.
double soak(const Running& running, uint64_t steps);

}  // namespace biotope::bench
