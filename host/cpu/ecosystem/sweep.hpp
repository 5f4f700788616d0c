// The ecosystem's passes on the CPU: along rows, a vector of cells at a time.
#pragma once

#include "host/cpu/backend.hpp"
#include "sim/ecosystem/step.hpp"

namespace biotope::ecosystem {

enum class Pass : uint8_t { kDecide, kContest, kAct, kSettle };

/// Runs a pass over whole vectors of cells from `first` up to `end`, none of them on an edge.
/// Returns false, having done nothing, if there is no vector that short.
bool sweep_vectors(const Jar& jar, Pass pass, Index row, Index first, Index end);

}  // namespace biotope::ecosystem
