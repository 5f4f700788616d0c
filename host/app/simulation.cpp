#include "host/app/simulation.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "host/cpu/host_memory.hpp"
#include "host/io/checkpoint.hpp"
#include "host/io/digest.hpp"
#include "host/io/formats.hpp"
#include "host/io/molecule_file.hpp"
#include "host/io/pair_table.hpp"
#include "host/io/scene_file.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/worlds.hpp"

namespace biotope {
namespace {

namespace fs = std::filesystem;

Scene read_scene_file(const Path& path) {
  Scene scene = parse_scene(read_text(path), path.string());
  include_molecule_files(path.parent_path(), scene);
  find_pair_tables(path.parent_path(), scene);
  // A scene names its `from` file as seen from the scene's own folder.
  const auto from = scene.settings.find("from");
  if (from != scene.settings.end() && !to_text(from->second.value).empty()) {
    from->second.value = fs::absolute(path.parent_path() / to_text(from->second.value)).string();
  }
  return scene;
}

/// A mistyped name in `--set species.pluss.charge=2` would otherwise add a species in silence.
void check_new_entries(const Scene& scene, const SettingMap& changes,
                       std::vector<std::string>& notices) {
  std::set<std::string> added;
  for (const auto& [key, setting] : changes) {
    const auto parts = split(key, '.');
    if (parts.size() < 3) continue;
    const std::string name(parts[1]);
    const auto names = scene.entries(std::string(parts[0]));
    if (names.empty() || std::ranges::find(names, name) != names.end()) continue;
    if (const auto meant = nearest(name, names); meant && name.size() > 2) {
      throw InputError(fmt::format(
          "--set: there is no {0} '{1}'; did you mean '{2}'? (to add '{1}', use a scene file)",
          parts[0], name, *meant));
    }
    if (added.insert(name).second) notices.push_back(fmt::format("added {} '{}'", parts[0], name));
  }
}

void overlay(const SettingMap& changes, Scene& scene) {
  for (const auto& [key, setting] : changes) scene.settings.insert_or_assign(key, setting);
}

/// Makes the changes, and reads the `from` file if the scene then has one.
std::optional<Snapshot> complete(Scene& scene, const SettingMap& changes,
                                 std::vector<std::string>& notices) {
  check_new_entries(scene, changes, notices);
  overlay(changes, scene);
  include_molecule_files({}, scene);
  include_pair_tables(scene, notices);
  const auto from = scene.settings.find("from");
  if (from == scene.settings.end() || to_text(from->second.value).empty()) return std::nullopt;

  const Path path = to_text(from->second.value);
  Snapshot imported = import_file(path, scene, static_cast<double>(free_host_bytes()), notices);
  // A file on the command line wins over the scene; a scene wins over the file that it names.
  const SettingMap& stronger = changes.contains("from") ? changes : scene.settings;
  SettingMap from_file = imported.scene.settings;
  std::erase_if(from_file, [&](const auto& entry) {
    const std::string& key = entry.first;
    return stronger.contains(key) ||
           (key.starts_with("boundary_") && stronger.contains("boundary"));
  });
  overlay(from_file, scene);
  // So that the resolved scene can be run from anywhere.
  scene.settings["from"].value = fs::absolute(path).lexically_normal().string();
  return imported;
}

Origin open_checkpoint(const Path& path) {
  Checkpoint checkpoint = read_checkpoint(path, static_cast<double>(free_host_bytes()));
  checkpoint.snapshot.scene = resolve(checkpoint.snapshot.scene).scene();
  return {std::move(checkpoint.snapshot), path, checkpoint.run};
}

Simulation resume(Device& device, Origin origin, const Source& source) {
  Snapshot& snapshot = origin.start;
  Scene scene = retuned(snapshot.scene, source.changes);
  scene.seed = source.seed.value_or(scene.seed);

  Simulation simulation{nullptr, origin.run_id, true};
  try {
    simulation.world = device.build(snapshot);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", origin.checkpoint, error.what()));
  }
  const bool forked = scene.seed != snapshot.scene.seed;
  if (forked || !source.changes.empty()) simulation.world->retune(scene);
  snapshot.scene = scene;
  if (forked) simulation.run_id = run_id(snapshot);
  const auto reschedules = [](const auto& change) { return change.first.starts_with("schedule."); };
  simulation.timeline = std::make_unique<Timeline>(
      *simulation.world, snapshot, std::ranges::any_of(source.changes, reschedules));
  simulation.start = source.replayable ? std::move(snapshot) : Snapshot{scene};
  return simulation;
}

}  // namespace

void Source::set(const std::string& assignment) {
  auto [key, setting] = parse_assignment(assignment);
  if (key == "world") throw InputError("--set cannot change the world; start from another scene");
  if (key == "seed") {
    seed = parse_seed(trim(assignment.substr(assignment.find('=') + 1)), "--set");
  } else {
    changes.insert_or_assign(key, std::move(setting));
  }
}

Origin open_origin(const std::string& name) {
  if (auto scene = built_in_scene(name)) return {{std::move(*scene)}};
  std::error_code ignored;
  const Path path = name;
  if (fs::is_directory(path / "runs", ignored) && !fs::exists(path / "state.ckpt", ignored)) {
    throw InputError(fmt::format("'{}' holds a sweep; name one of its runs, such as '{}'", name,
                                 (path / "runs" / "0000").string()));
  }
  if (fs::is_directory(path, ignored)) return open_checkpoint(path / "state.ckpt");
  if (is_checkpoint(path)) return open_checkpoint(path);
  if (!path.has_extension() && !fs::exists(path, ignored)) {
    throw InputError(fmt::format("there is no scene or file '{}'{} (`biotope scenes` lists them)",
                                 name, suggestion(name, built_in_scene_names())));
  }
  if (extension_of(path) == ".xyz" || extension_of(path) == ".data") {
    throw InputError(
        fmt::format("'{0}' is not a scene; start from it with `plasma --from {0}`", name));
  }
  return {{read_scene_file(path)}};
}

Scene planned_scene(const Origin& origin, const SettingMap& changes) {
  Scene scene = origin.start.scene;
  if (!origin.checkpoint.empty()) return retuned(scene, changes);
  std::vector<std::string> notices;
  complete(scene, changes, notices);
  return resolve(scene).scene();
}

Simulation start_simulation(Device& device, Scene scene, const SettingMap& changes) {
  SetUp context;
  const std::optional<Snapshot> imported = complete(scene, changes, context.notices);
  context.imported = imported ? &*imported : nullptr;
  context.room = static_cast<double>(std::min(device.free_bytes(), free_host_bytes()));
  context.for_gpu = device.backend() == "cuda";
  const Snapshot start = world_type(scene.world).set_up(resolve(scene).scene(), context);
  Simulation simulation{device.build(start), run_id(start), false, std::move(context.notices)};
  simulation.timeline = std::make_unique<Timeline>(*simulation.world, start, true);
  simulation.start = {start.scene};
  return simulation;
}

Simulation resume_simulation(Device& device, Origin origin) {
  return resume(device, std::move(origin), {.name = "", .replayable = true});
}

Simulation start_simulation(Device& device, const Source& source) {
  Origin origin = open_origin(source.name);
  if (!origin.checkpoint.empty()) return resume(device, std::move(origin), source);
  Scene& scene = origin.start.scene;
  scene.seed = source.seed.value_or(scene.seed);
  return start_simulation(device, std::move(scene), source.changes);
}

}  // namespace biotope
