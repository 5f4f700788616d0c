// The workloads of the suite.
#pragma once

#include "bench/suite/suite.hpp"

namespace biotope::bench {

std::vector<Trial> particle_trials();
std::vector<Trial> living_trials();

/// Only in a build with the viewer.
std::vector<Trial> frame_trials();

}  // namespace biotope::bench
