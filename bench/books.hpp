// What no step may change, in each world.
#pragma once

#include <map>
#include <string>

#include "sim/engine/world.hpp"

namespace biotope::bench {

/// Of creatures and organisms: the living and the dead, less the born.
double population_books(const Metrics& metrics);

/// Of organisms: the energy held and lost, less that gained. It is exactly 0.
double energy_books(const Metrics& metrics);

/// By name. Each is worked out from parts that the world keeps apart, and is exact.
std::map<std::string, double> books_of(const Snapshot& state, const Metrics& metrics);

}  // namespace biotope::bench
