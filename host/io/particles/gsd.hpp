// Particles as GSD frames, in HOOMD-blue's schema. docs/files.md lists the chunks.
#pragma once

#include "host/io/particles/gsd_file.hpp"
#include "sim/engine/snapshot.hpp"

namespace biotope {

/// In id order.
GsdFrame gsd_frame(const Snapshot& snapshot);

/// Replaces `path` with a file of this one frame.
void write_gsd(const Path& path, const Snapshot& snapshot);

}  // namespace biotope
