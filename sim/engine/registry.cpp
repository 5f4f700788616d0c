#include "sim/engine/registry.hpp"

#include <set>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/config/run_settings.hpp"
#include "sim/config/schedule.hpp"
#include "sim/engine/text.hpp"
#include "sim/view/look.hpp"

namespace biotope {
namespace {

struct Registration {
  const WorldType* type = nullptr;
  std::map<std::string_view, WorldFactory> factories;  ///< By back end.
};

std::map<std::string_view, Registration>& registry() {
  static std::map<std::string_view, Registration> worlds;
  return worlds;
}

void declare_all(Parameters& parameters) {
  world_type(parameters.scene().world).declare(parameters);
  RunSettings::declare(parameters);
  Look::declare(parameters);
  CameraSettings::declare(parameters);
  Schedule::declare(parameters);
}

}  // namespace

void SetUp::require_room(double bytes, const std::string& what) const {
  if (bytes <= room) return;
  throw InputError(fmt::format("{} need about {} of memory, and {} is free; make the scene smaller",
                               what, format_bytes(bytes), format_bytes(room)));
}

void register_world(const WorldType& type, std::string_view backend, WorldFactory factory) {
  registry()[type.name].type = &type;
  registry()[type.name].factories[backend] = factory;
}

std::unique_ptr<World> build_world(Device& device, const Snapshot& start) {
  const auto& factories = registry().at(world_type(start.scene.world).name).factories;
  const auto found = factories.find(device.backend());
  if (found != factories.end()) return found->second(device, start);
  throw InputError(
      fmt::format("the {} world is not built for {}", start.scene.world, device.backend()));
}

std::vector<const WorldType*> world_types() {
  std::vector<const WorldType*> types;
  for (const auto& [name, world] : registry()) types.push_back(world.type);
  return types;
}

const WorldType& world_type(const std::string& name) {
  std::vector<std::string> names;
  for (const WorldType* type : world_types()) {
    if (type->name == name) return *type;
    names.emplace_back(type->name);
  }
  throw InputError(fmt::format("unknown world '{}'{} (the worlds are {})", name,
                               suggestion(name, names), fmt::join(names, ", ")));
}

Parameters resolve(const Scene& scene) {
  Parameters parameters(scene);
  declare_all(parameters);
  parameters.refuse_unknown_keys();
  return parameters;
}

std::vector<Parameter> list_parameters(const std::string& world) {
  Parameters parameters(Scene{world}, Parameters::Mode::kListing);
  declare_all(parameters);
  return parameters.declared();
}

Scene retuned(const Scene& scene, const SettingMap& changes) {
  Scene changed = scene;
  for (const auto& [key, setting] : changes) changed.settings.insert_or_assign(key, setting);
  const Parameters parameters = resolve(changed);
  for (const Parameter& parameter : parameters.declared()) {
    const auto before = scene.settings.find(parameter.key);
    const bool same = before != scene.settings.end() &&
                      before->second.value == parameters.scene().settings.at(parameter.key).value;
    if (!same && !parameter.live && changes.contains(parameter.key)) {
      parameters.refuse(parameter.key,
                        "cannot be set in mid-run; start the scene again with that value");
    }
  }
  for (const Parameter& parameter : parameters.declared()) {
    if (!parameter.live && !scene.settings.contains(parameter.key)) {
      throw InputError(fmt::format("'{}' cannot be added in mid-run; start the scene again with it",
                                   parameter.key.substr(0, parameter.key.rfind('.'))));
    }
  }
  return parameters.scene();
}

}  // namespace biotope
