#include "host/lib/scene_inputs.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/cpu/host_memory.hpp"
#include "host/io/digest.hpp"
#include "host/io/formats.hpp"
#include "host/io/particles/molecule_file.hpp"
#include "host/io/particles/pair_table.hpp"
#include "host/io/scene_file.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

namespace fs = std::filesystem;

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

/// A run's folder stands for its checkpoint.
Path file_to_import(const Path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored) ? path / "state.ckpt" : path;
}

void note_digest(const Path& path, bool is_new, Scene& scene, std::vector<std::string>& notices) {
  std::error_code ignored;
  // A pipe can be read only once.
  const std::string now = fs::is_regular_file(path, ignored) ? digest(read_file(path)) : "";
  const std::string before = to_text(std::exchange(scene.settings["from_digest"], {now}).value);
  if (is_new || before.size() != now.size() || before == now) return;
  notices.push_back(fmt::format(
      "warning: '{}' is not the file that this scene was written with, so this is another run",
      path.string()));
}

}  // namespace

Scene read_scene_file(const Path& path) {
  Scene scene = parse_scene(read_text(path), path.string());
  include_molecule_files(path.parent_path(), scene);
  find_pair_tables(path.parent_path(), scene);
  // A scene names its `from` file as seen from the scene's own folder.
  const auto from = scene.settings.find("from");
  if (from != scene.settings.end() && !to_text(from->second.value).empty()) {
    from->second.value =
        std::filesystem::absolute(path.parent_path() / to_text(from->second.value)).string();
  }
  return scene;
}

void overlay(const SettingMap& changes, SettingMap& settings) {
  for (const auto& [key, setting] : changes) settings.insert_or_assign(key, setting);
}

std::optional<Snapshot> complete_scene(Scene& scene, const SettingMap& changes,
                                       std::vector<std::string>& notices) {
  check_new_entries(scene, changes, notices);
  overlay(changes, scene.settings);
  include_molecule_files({}, scene);
  include_pair_tables(scene, notices);
  const auto from = scene.settings.find("from");
  if (from == scene.settings.end() || to_text(from->second.value).empty()) return std::nullopt;

  const Path path = file_to_import(to_text(from->second.value));
  Snapshot imported = import_file(path, scene, static_cast<double>(free_host_bytes()), notices);
  // A file on the command line wins over the scene; a scene wins over the file that it names.
  const SettingMap& stronger = changes.contains("from") ? changes : scene.settings;
  SettingMap from_file = imported.scene.settings;
  std::erase_if(from_file, [&](const auto& entry) {
    const std::string& key = entry.first;
    const auto takes = formats_of(scene.world).takes_key;
    return stronger.contains(key) || (takes != nullptr && !takes(key)) ||
           (key.starts_with("boundary_") && stronger.contains("boundary"));
  });
  overlay(from_file, scene.settings);
  if (const auto amend = formats_of(scene.world).amend_scene) amend(changes, scene);
  note_digest(path, changes.contains("from"), scene, notices);
  // So that the resolved scene can be run from anywhere.
  scene.settings["from"].value = fs::absolute(path).lexically_normal().string();
  return imported;
}

std::map<std::string, Path> input_files(const Scene& scene, const SettingMap& changes) {
  SettingMap settings = scene.settings;
  overlay(changes, settings);
  std::map<std::string, Path> files;
  for (const auto& [key, setting] : settings) {
    const bool is_molecule = key.starts_with("molecule.") && key.ends_with(".file");
    if (key != "from" && !is_molecule && !(key.starts_with("pair.") && key.ends_with(".table")))
      continue;
    const Path path = to_text(setting.value);
    // Without an extension, a molecule is a built-in one.
    if (!path.empty() && (!is_molecule || path.has_extension())) files[key] = file_to_import(path);
  }
  return files;
}

}  // namespace biotope
