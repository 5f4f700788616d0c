#pragma once

#include "host/cpu/backend.hpp"
#include "sim/machines/trials.hpp"

namespace biotope::machines {

/// Steps as many trials at once as a vector has lanes.
void drive(CpuBackend& backend, Index count, const Drive& rule);

}  // namespace biotope::machines
