// The registry of worlds, and what holds for all of them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/core/world.hpp"
#include "sim/core/world_type.hpp"
#include "sim/ecosystem/kind.hpp"
#include "sim/foragers/kind.hpp"
#include "sim/machines/kind.hpp"
#include "sim/organisms/kind.hpp"
#include "sim/particles/kind.hpp"

namespace biotope {

/// A kind has `type()`, and `build(backend, snapshot)` instantiated once by each back end.
template <class Visit>
void for_each_kind(const Visit& visit) {
  visit(particles::Kind{});
  visit(foragers::Kind{});
  visit(machines::Kind{});
  visit(organisms::Kind{});
  visit(ecosystem::Kind{});
}

std::vector<const WorldType*> world_types();

/// Throws an InputError for an unknown name.
const WorldType& world_type(const std::string& name);

/// Checks every key and fills in every default.
Parameters resolve(const Scene& scene);

/// A world's parameters and the common ones, with NAME standing for each table's entries.
std::vector<Parameter> list_parameters(const std::string& world);

/// A running scene with `changes` made. Refuses any that may not change mid-run.
Scene retuned(const Scene& scene, const SettingMap& changes);

template <class Backend>
std::unique_ptr<World> build_world(Backend& backend, const Snapshot& snapshot) {
  const WorldType& type = world_type(snapshot.scene.world);
  std::unique_ptr<World> world;
  for_each_kind([&]<class Kind>(Kind) {
    if (&Kind::type() == &type) world = Kind::build(backend, snapshot);
  });
  return world;
}

}  // namespace biotope
