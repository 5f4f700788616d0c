#pragma once

#include <span>
#include <vector>

#include "sim/particles/settings.hpp"

namespace biotope::particles {

/// Where particles of these diameters start. With two clouds, the first half is the left one.
std::vector<Vec3> lay_out(const Settings& settings, std::span<const float> diameters,
                          uint64_t seed);

}  // namespace biotope::particles
