// The suite as `biotope bench` and `biotope-bench` run it.
#pragma once

#include "bench/suite/suite.hpp"
#include "host/app/commands.hpp"

namespace biotope::bench {

std::vector<Trial> all_trials();

/// Prints the report, and returns the exit code.
int run_trials(const BenchArguments& options, const std::vector<Trial>& trials);

}  // namespace biotope::bench
