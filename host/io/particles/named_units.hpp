// The units that a file says it is in. Nothing is converted: a difference gets a notice.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/config/scene.hpp"
#include "sim/particles/units.hpp"

namespace biotope {

/// One of LAMMPS's systems, from a title such as "..., units = real" or "UNITS: metal". Empty if
/// it names none.
std::string units_named_in(std::string_view title);

/// Those of a scene that may not have been checked yet.
particles::Units units_of(const Scene& scene);

void note_other_units(const std::string& named, const std::string& file, const Scene& scene,
                      std::vector<std::string>& notices);

/// A speed of 1 in ASE's units, which are angstrom, eV and g/mol. Reduced units pass as they are.
double ase_speed_of_unit(const particles::Units& units);

}  // namespace biotope
