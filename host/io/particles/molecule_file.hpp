// Molecules as TOML. See docs/chemistry.md.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/io/file.hpp"
#include "sim/engine/snapshot.hpp"

namespace biotope {

std::vector<std::string> built_in_molecule_names();

/// Makes a file's text the scene's molecule `name`. The species, bonds, angles and contacts that it
/// defines are added too, except for keys that the scene sets itself. `resolve` checks them all.
void include_molecule(std::string_view text, const std::string& file, const std::string& name,
                      Scene& scene);

/// Does that for each `molecule.NAME.file`, which is built in or found from `folder`, and clears
/// it.
void include_molecule_files(const Path& folder, Scene& scene);

/// By its contents: TOML that has atoms, and names no world.
bool is_molecule_file(const Path& path);

/// A running world that also knows this molecule, by the file's name, and has no more copies of it.
Snapshot with_molecule(const Snapshot& world, const Path& path);

/// The molecule that holds the atom with this id, as a file with all that it needs defined.
std::string format_molecule(const Snapshot& world, uint64_t atom_id);

}  // namespace biotope
