// Checkpoint files. docs/files.md gives the format.
#pragma once

#include <string>
#include <string_view>

#include "host/io/file.hpp"
#include "sim/engine/snapshot.hpp"

namespace biotope {

struct Checkpoint {
  Snapshot snapshot;
  std::string run;  ///< The id of the run that wrote it.
};

void write_checkpoint(const Path& path, const Snapshot& snapshot, const std::string& run);

/// `room` is the free memory: a file that would need more is refused before it is unpacked.
Checkpoint parse_checkpoint(std::string_view bytes, const std::string& name, double room);
Checkpoint read_checkpoint(const Path& path, double room);

/// By its name or, whatever it is called, its first bytes.
bool is_checkpoint(const Path& path);

}  // namespace biotope
