// Tabulated pair laws, in LAMMPS's table format or as CSV. See docs/forces.md.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/io/file.hpp"
#include "sim/config/scene.hpp"

namespace biotope {

struct PairTable {
  Numbers r;
  Numbers energy;
  Numbers force;
  std::string units;  ///< As LAMMPS names them, if the file says.
};

/// `keyword` picks a section of a LAMMPS table. It may be empty if there is only one, or one is
/// called `pair`. `file` is for messages.
PairTable parse_pair_table(std::string_view text, const std::string& file,
                           const std::string& keyword, const std::string& pair);

/// Makes each `pair.NAME.table` a path that can be opened from anywhere.
void find_pair_tables(const Path& folder, Scene& scene);

/// Reads each into the scene's r, energy and force, and clears it, so that a run needs no file.
void include_pair_tables(Scene& scene, std::vector<std::string>& notices);

}  // namespace biotope
