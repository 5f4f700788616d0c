#pragma once

#include "biotope/biotope.hpp"
#include "host/lib/batch_sizer.hpp"

namespace biotope {

/// Prints notices as they come. False if a signal has cut it short.
bool advance_interruptibly(Simulation& simulation, uint64_t steps, BatchSizer& batches,
                           bool with_progress);

}  // namespace biotope
