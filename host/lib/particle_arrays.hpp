#pragma once

#include "biotope/options.hpp"
#include "sim/engine/snapshot.hpp"

namespace biotope {

/// What a `from` file of these particles would hold. Sets the keys that they decide in `scene`, but
/// for those in `changes`.
Snapshot import_arrays(const ParticleArrays& arrays, const SettingMap& changes, Scene& scene);

}  // namespace biotope
