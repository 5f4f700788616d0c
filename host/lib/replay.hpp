#pragma once

#include "host/io/file.hpp"
#include "host/lib/run.hpp"

namespace biotope {

/// Writes where a run started, with a script of what has been done to it since, so that
/// running the file ends in the state that it has now. That is a scene, or a checkpoint if it
/// started from one. `scene` is its starting scene, with any look and camera.
void write_replay(const Path& path, const Run& run, Scene scene);

}  // namespace biotope
