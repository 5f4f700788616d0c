// Layouts that gravity holds together, whose velocities follow from their masses.
#pragma once

#include <span>

#include "sim/particles/settings.hpp"

namespace biotope::particles {

struct Orbits {
  std::vector<Vec3> positions;
  std::vector<Vec3> velocities;  ///< Empty unless the particles attract each other.
};

/// A Plummer sphere, a disc or two discs. With two, the first half is the left one.
Orbits lay_out_galaxies(const Settings& settings, std::span<const uint32_t> species, uint64_t seed);

}  // namespace biotope::particles
