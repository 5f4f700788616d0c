// A champion's file is a scene of one machine, so it can be run as it is, or given to --from.
#pragma once

#include "host/io/file.hpp"
#include "sim/core/snapshot.hpp"

namespace biotope {

/// The machine alone, as the keys of every node.
Snapshot read_champion(const Path& path);

/// The same of a run's latest champion.
Snapshot champion_of(const Snapshot& run);

/// Generations count from 1; 0 is the latest.
void write_champion(const Path& path, const Snapshot& snapshot, uint64_t generation);

}  // namespace biotope
