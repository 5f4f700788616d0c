#include "host/io/particles/molecule_file.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/limits.hpp"
#include "host/io/quoting.hpp"
#include "host/io/scene_file.hpp"
#include "sim/engine/embedded.hpp"
#include "sim/engine/registry.hpp"
#include "sim/engine/text.hpp"
#include "sim/particles/rows.hpp"

namespace biotope {

std::span<const EmbeddedFile> embedded_molecules();

namespace {

constexpr std::array kSharedTables{"species", "bond", "angle", "contact"};
constexpr std::array kOwnKeys{"atoms", "bonds", "angles", "link"};

bool starts_with_any(std::string_view key, std::span<const char* const> names) {
  return std::ranges::count(names, key.substr(0, key.find('.'))) > 0;
}

void include_file(const Path& folder, const std::string& name, const Setting& file, Scene& scene) {
  const std::string wanted = to_text(file.value);
  for (const EmbeddedFile& built_in : embedded_molecules()) {
    if (built_in.name != wanted + ".toml") continue;
    return include_molecule(built_in.text, fmt::format("molecules/{}", built_in.name), name, scene);
  }
  if (!Path(wanted).has_extension()) {
    const std::vector<std::string> names = built_in_molecule_names();
    throw InputError(fmt::format("{}: there is no built-in molecule '{}'{} (they are {})",
                                 file.origin, wanted, suggestion(wanted, names),
                                 fmt::join(names, ", ")));
  }
  include_molecule(read_text(folder / wanted), (folder / wanted).string(), name, scene);
}

}  // namespace

std::vector<std::string> built_in_molecule_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_molecules()) names.push_back(Path(file.name).stem());
  return names;
}

void include_molecule(std::string_view text, const std::string& file, const std::string& name,
                      Scene& scene) {
  const SettingMap given = parse_toml(text, file);
  if (!given.contains("atoms.1.element")) {
    throw InputError(
        fmt::format("{}: a molecule starts with its atoms, as in atoms = [{{ element = \"O\", at = "
                    "[0, 0, 0] }}]",
                    file));
  }
  const std::string table = "molecule." + name + '.';
  for (auto old = scene.settings.lower_bound(table);
       old != scene.settings.end() && old->first.starts_with(table);) {
    const bool replaced = starts_with_any(old->first.substr(table.size()), kOwnKeys);
    old = replaced ? scene.settings.erase(old) : std::next(old);
  }
  for (const auto& [key, setting] : given) {
    if (starts_with_any(key, kOwnKeys)) {
      if (setting.value != Value{Numbers{}}) scene.settings[table + key] = setting;
    } else if (starts_with_any(key, kSharedTables)) {
      scene.settings.try_emplace(key, setting);
    } else {
      throw InputError(fmt::format("{}: unknown key '{}' (a molecule has {}, and tables of {})",
                                   setting.origin, key, fmt::join(kOwnKeys, ", "),
                                   fmt::join(kSharedTables, ", ")));
    }
  }
}

void include_molecule_files(const Path& folder, Scene& scene) {
  for (const std::string& name : scene.entries("molecule")) {
    const auto file = scene.settings.extract("molecule." + name + ".file");
    if (file && !to_text(file.mapped().value).empty())
      include_file(folder, name, file.mapped(), scene);
  }
}

bool is_molecule_file(const Path& path) {
  if (extension_of(path) != ".toml") return false;
  const SettingMap keys = parse_toml(read_text(path), path.string());
  return keys.contains("atoms.1.element") && !keys.contains("world");
}

Snapshot with_molecule(const Snapshot& world, const Path& path) {
  if (world.find("particles") == nullptr) {
    throw InputError(
        fmt::format("{}: this is a molecule; open a scene of particles first", path.string()));
  }
  std::string name = as_word(path.stem().string());
  std::ranges::replace_if(name, [](char letter) { return letter == '.' || letter == '"'; }, '_');
  check_name(name, path.string());
  Scene scene = world.scene;
  // Shares must not be worked out again at a restart, now that the scene has a molecule.
  for (auto& [key, setting] : scene.settings) {
    if (key.ends_with(".share")) setting.origin.clear();
  }
  include_molecule(read_text(path), path.string(), name, scene);
  scene.settings.try_emplace("molecule." + name + ".share", Setting{0.0});
  return particles::carried_over(world, resolve(scene).scene());
}

}  // namespace biotope
