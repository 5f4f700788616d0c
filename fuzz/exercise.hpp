// What is asked of a world once an input has started it.
#pragma once

#include "host/io/file.hpp"
#include "host/lib/run.hpp"

namespace biotope::fuzz {

/// Steps, measures and inspects it. Returns the state after that.
Snapshot exercise(const Run& run);

/// The same, and throws a std::logic_error unless the run's checkpoint opens again, unchanged.
void exercise_and_reopen(const Run& run, const Path& folder);

/// To each format that its world has, whether or not a world could be built from it.
void export_all(const Snapshot& state);

}  // namespace biotope::fuzz
