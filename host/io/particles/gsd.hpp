// Particles as GSD frames, in HOOMD-blue's schema. docs/files.md lists the chunks.
#pragma once

#include "host/io/particles/gsd_file.hpp"
#include "sim/engine/snapshot.hpp"

namespace biotope {

/// In id order.
GsdFrame gsd_frame(const Snapshot& snapshot);

/// The reverse, as an import with its step: the particles and the box, without bonds. `name` is for
/// messages.
Snapshot import_gsd_frame(const GsdFrame& frame, const std::string& name);

/// Replaces `path` with a file of this one frame.
void write_gsd(const Path& path, const Snapshot& snapshot);

}  // namespace biotope
