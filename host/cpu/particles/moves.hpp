#pragma once

#include "host/cpu/backend.hpp"
#include "sim/particles/integrators.hpp"

namespace biotope::particles {

/// Moves the particles from `begin` to `end` by their pair `force`, whose first row is that of
/// `begin`, and by any terms. Halts the next pass if one moves too far.
void move_range(Isa isa, const IntegratorStage& stage, Index begin, Index end, Planes<float> force);

/// The same for all particles, unless the stage is halted.
void move_all(CpuBackend& backend, const IntegratorStage& stage, Planes<float> force);

}  // namespace biotope::particles
