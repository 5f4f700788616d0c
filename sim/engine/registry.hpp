// The worlds that this program has, by name. A world adds itself: see `RegisterWorld`.
#pragma once

#include "sim/engine/world.hpp"
#include "sim/engine/world_type.hpp"

namespace biotope {

using WorldFactory = std::unique_ptr<World> (*)(Device&, const Snapshot&);

void register_world(const WorldType& type, std::string_view backend, WorldFactory factory);

/// Define one at namespace scope for each back end, in a file that is compiled for that back end.
template <template <class> class WorldOn, class Backend>
struct RegisterWorld {
  explicit RegisterWorld(const WorldType& type) { register_world(type, Backend::kName, build); }

  static std::unique_ptr<World> build(Device& device, const Snapshot& start) {
    return std::make_unique<WorldOn<Backend>>(static_cast<Backend&>(device), start);
  }
};

/// In alphabetical order.
std::vector<const WorldType*> world_types();

/// Throws an InputError for an unknown name.
const WorldType& world_type(const std::string& name);

/// The device must outlive the world.
std::unique_ptr<World> build_world(Device& device, const Snapshot& start);

/// Checks every key and fills in every default.
Parameters resolve(const Scene& scene);

/// A world's parameters and the common ones, with NAME standing for each table's entries.
std::vector<Parameter> list_parameters(const std::string& world);

/// A running scene with `changes` made. Refuses any that may not change mid-run.
Scene retuned(const Scene& scene, const SettingMap& changes);

}  // namespace biotope
