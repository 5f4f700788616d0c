#include "host/app/sweep/inputs.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/digest.hpp"
#include "host/io/scene_file.hpp"

namespace biotope::sweep {

namespace fs = std::filesystem;

std::string Inputs::identify(const Scene& scene, const SettingMap& changes) {
  SettingMap settings = changes;
  settings.insert(scene.settings.begin(), scene.settings.end());
  for (const auto& [key, file] : input_files(scene, changes)) {
    const auto [entry, added] = digests_.try_emplace(file);
    if (added) entry->second = digest(read_file(file));
    settings[key] = {entry->second};
  }
  // Which of the scene and its file wins depends on where the file was named.
  return digest(
      fmt::format("{} {} {}", scene.world, changes.contains("from"), format_settings(settings)));
}

Path Inputs::copy_of(const Path& file, const Path& folder) const {
  return fs::absolute(folder) / "inputs" / digests_.at(file) / file.filename();
}

void Inputs::copy_into(const Path& folder) const {
  for (const auto& [file, expected] : digests_) {
    const std::string bytes = read_file(file);
    if (digest(bytes) != expected)
      throw InputError(fmt::format("'{}' is being changed", file.string()));
    fs::create_directories(copy_of(file, folder).parent_path());
    write_file(copy_of(file, folder), bytes);
  }
}

SettingMap Inputs::pointed_at_copies(SettingMap settings, const Path& folder) const {
  for (const auto& [key, file] : input_files({}, settings)) {
    if (digests_.contains(file)) settings[key].value = copy_of(file, folder).string();
  }
  return settings;
}

bool Inputs::any_within(const Path& folder) const {
  const std::string prefix = (fs::weakly_canonical(fs::absolute(folder)) / "").string();
  return std::ranges::any_of(digests_, [&](const auto& entry) {
    return fs::weakly_canonical(fs::absolute(entry.first)).string().starts_with(prefix);
  });
}

}  // namespace biotope::sweep
