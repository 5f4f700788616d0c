// Plain and extended XYZ. docs/files.md says which keys and columns are used.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "host/io/file.hpp"
#include "sim/engine/snapshot.hpp"

namespace biotope {

/// The last frame, as an import for a scene of the particles world. `name` is for messages.
Snapshot parse_xyz(std::string_view text, const std::string& name, const Scene& scene,
                   std::vector<std::string>& notices);

/// The text of each frame.
std::vector<std::string_view> xyz_frames(std::string_view text, const std::string& name);

/// One frame of a particles world, in id order, handed to `write` a piece at a time.
void write_xyz(const Snapshot& snapshot, const std::function<void(std::string_view)>& write);

/// The bytes taken by a dump's whole frames from before `step`. Refuses a file that is no dump.
uint64_t xyz_length_before(const Path& path, uint64_t step);

}  // namespace biotope
