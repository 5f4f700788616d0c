// The Lennard-Jones coefficients of a LAMMPS data file, as keys for the scene.
#pragma once

#include "host/io/particles/lammps_file.hpp"
#include "sim/config/scene.hpp"

namespace biotope {

/// Adds the keys of each species and pair that has atoms, if `lj_cutoff` is above 0. Types that
/// share a name in Masses and differ in their coefficients get names of their own.
void add_pair_coefficients(LammpsFile& file, double lj_cutoff, SettingMap& keys,
                           std::vector<std::string>& notices);

}  // namespace biotope
