// The tree code's standard workload.
#pragma once

#include <glm/glm.hpp>

#include "bench/bench.hpp"

namespace biotope::bench {

inline constexpr double kScaleRadius = 100;

std::vector<glm::dvec3> vectors_of(const Running& running, const char* name);

/// Unit masses, with a softening of 1 and an accuracy of 1e-3.
Running start_plummer_sphere(const Bench& bench, Index count,
                             const std::vector<std::string>& changes = {}, int threads = 0);

/// Against a float64 sum over all the others, for 64 of the sphere's particles.
double tree_force_error(const Running& sphere);

}  // namespace biotope::bench
