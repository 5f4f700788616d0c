// LAMMPS data files, in the atomic, charge, molecular and full styles. See docs/chemistry.md.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/engine/snapshot.hpp"

namespace biotope {

/// An import for the particles world, to start `scene` from. What is left out is named in
/// `notices`.
Snapshot parse_lammps_data(std::string_view text, const std::string& name, const Scene& scene,
                           std::vector<std::string>& notices);

/// In the full style, in id order, handed to `write` a piece at a time.
void write_lammps_data(const Snapshot& snapshot,
                       const std::function<void(std::string_view)>& write);

}  // namespace biotope
