// The tree code's standard workload.
#pragma once

#include "bench/bench.hpp"

namespace biotope::bench {

/// Unit masses, with a scale radius of 100, a softening of 1 and an accuracy of 1e-3.
Running start_plummer_sphere(const Bench& bench, Index count,
                             const std::vector<std::string>& changes = {}, int threads = 0);

/// Against a float64 sum over all the others, for 64 of the sphere's particles.
double tree_force_error(const Running& sphere);

}  // namespace biotope::bench
