#pragma once

#include <span>
#include <vector>

#include "sim/particles/settings.hpp"

namespace biotope::particles {

void declare_layout(Parameters& parameters, Settings& settings);

/// Where particles of these diameters start. With two clouds, the first half is the left one.
std::vector<Vec3> lay_out(const Settings& settings, std::span<const float> diameters,
                          uint64_t seed);

/// For a scene with molecules: whole ones, and free atoms, up to `count` atoms in all.
Atoms lay_out_molecules(const Settings& settings, uint64_t seed);

/// Within the unit ball, or disc.
Vec3 point_in_ball(int dimensions, Random& random);

/// A molecule's positions, turned any way about its middle, with that at `centre`.
std::vector<Vec3> turned_at_random(const Atoms& atoms, Vec3 centre, int dimensions, Random& random);

}  // namespace biotope::particles
