// Machines that are built by hand, for tests and benchmarks.
#pragma once

#include <vector>

#include "sim/engine/snapshot.hpp"
#include "sim/machines/genome.hpp"

namespace biotope::machines {

/// A wheel at each lower corner. It drives right while its one sensor sees food, and else left.
Design sensible_car();

/// Twenty bodies that stay upright, each with motor commands that never change. Some roll freely,
/// some drag a corner, and some have wheels that fight each other.
std::vector<Design> steady_bodies();

/// Puts the designs at the start of the first trials of a snapshot.
void install(Snapshot& snapshot, std::vector<Design> designs);

/// Every genome of a table.
std::vector<Design> designs_in(const TableData& table);

}  // namespace biotope::machines
