#include "fuzz/specimens.hpp"

#include <algorithm>
#include <optional>

#include "biotope/error.hpp"
#include "host/cpu/backend.hpp"
#include "host/io/scene_file.hpp"
#include "host/lib/run.hpp"

namespace biotope::fuzz {
namespace {

Scene shrunk(Scene scene, int64_t count) {
  SettingMap& settings = scene.settings;
  if (scene.world == "ecosystem") {
    settings["width"] = settings["height"] = {count};
  } else {
    settings["count"] = {count};
  }
  if (scene.world == "particles") settings["capacity"] = {2 * count};
  if (scene.world == "machines") settings["trial_steps"] = {int64_t{2}};
  if (!scene.entries("bond").empty()) settings["reaction_every"] = {int64_t{2}};
  return scene;
}

/// Nothing for a scene that needs many particles.
std::optional<Specimen> smallest(const std::string& name) {
  for (const int64_t count : {8, 32, 128, 256}) {
    const Scene scene = shrunk(built_in_scene(name).value(), count);
    CpuBackend device(1);
    try {
      const Run run = start_run(device, scene);
      if (scene.world != "particles") run.timeline->follow_descent();
      run.timeline->advance(3);
      World& world = *run.world;
      if (world.shown_tables().front().count == 0) continue;
      return Specimen{name, scene, run.timeline->snapshot(), world.display().brushes,
                      world.shown_tables().front().table->name()};
    } catch (const InputError&) {
      continue;  // Its box is too small for its reach, or its molecules.
    }
  }
  return std::nullopt;
}

}  // namespace

const std::vector<Specimen>& specimens() {
  static const std::vector<Specimen> all = [] {
    std::vector<Specimen> made;
    for (const std::string& name : built_in_scene_names()) {
      if (auto one = smallest(name)) made.push_back(std::move(*one));
    }
    return made;
  }();
  return all;
}

const Specimen& specimen(std::string_view name) {
  const auto found = std::ranges::find(specimens(), name, &Specimen::name);
  if (found == specimens().end()) throw std::logic_error("no specimen " + std::string(name));
  return *found;
}

}  // namespace biotope::fuzz
