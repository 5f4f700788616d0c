#pragma once

#include "sim/engine/snapshot.hpp"

namespace biotope {

/// A run's particles and box as an import, to start `scene` from. Species, bond types and angle
/// types that the scene lacks come with them.
Snapshot import_particles(const Snapshot& run, const Scene& scene);

}  // namespace biotope
