#include "sim/worlds.hpp"

#include <set>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/look.hpp"
#include "sim/core/run_settings.hpp"
#include "sim/core/schedule.hpp"
#include "sim/core/text.hpp"

namespace biotope {
namespace {

void declare_all(Parameters& parameters) {
  world_type(parameters.scene().world).declare(parameters);
  RunSettings::declare(parameters);
  Look::declare(parameters);
  CameraSettings::declare(parameters);
  Schedule::declare(parameters);
}

}  // namespace

std::vector<const WorldType*> world_types() {
  std::vector<const WorldType*> types;
  for_each_kind([&]<class Kind>(Kind) { types.push_back(&Kind::type()); });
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
