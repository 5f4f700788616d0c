// Picks a reader or a writer by a file's extension.
#pragma once

#include <string>

#include "host/io/file.hpp"
#include "sim/core/snapshot.hpp"

namespace biotope {

/// What a `--from` file holds: tables for set-up, and in its scene the keys that the file decides.
/// `room` is the free memory.
Snapshot import_file(const Path& path, const Scene& scene, double room,
                     std::vector<std::string>& notices);

/// `table` is for CSV; empty means the first.
void export_file(const Path& path, const Snapshot& snapshot, const std::string& table);

}  // namespace biotope
