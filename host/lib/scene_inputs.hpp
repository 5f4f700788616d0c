// A scene's changes from the command line, and the files that it names.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/io/file.hpp"
#include "sim/engine/snapshot.hpp"

namespace biotope {

/// With the files that it names found from its own folder.
Scene read_scene_file(const Path& path);

void overlay(const SettingMap& changes, SettingMap& settings);

/// Makes the changes, reads molecules and pair tables into the scene, and returns what its `from`
/// file holds, if it then has one.
std::optional<Snapshot> complete_scene(Scene& scene, const SettingMap& changes,
                                       std::vector<std::string>& notices);

/// The files that this would read, by the keys that name them.
std::map<std::string, Path> input_files(const Scene& scene, const SettingMap& changes);

}  // namespace biotope
