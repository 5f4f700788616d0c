// Scenes as TOML, and as `--set KEY=VALUE`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/config/scene.hpp"

namespace biotope {

/// Any TOML, by flat key. The entries of a list of tables are named 1, 2, 3...
SettingMap parse_toml(std::string_view text, const std::string& name);

/// Reads the keys as they are; `resolve` checks them. `name` is for messages.
Scene parse_scene(std::string_view text, const std::string& name);

/// TOML that `parse_scene` reads back to the same values.
std::string format_scene(const Scene& scene);
std::string format_toml(const SettingMap& settings);

/// A value in TOML.
std::string format_value(const Value& value);

/// A TOML table on one line: { KEY = VALUE, ... }
SettingMap parse_settings(std::string_view text, const std::string& origin);
std::string format_settings(const SettingMap& settings);

/// "KEY=VALUE", where VALUE is TOML, or else text without its quotes.
std::pair<std::string, Setting> parse_assignment(std::string_view assignment);

/// Any whole number of 64 bits.
std::uint64_t parse_seed(std::string_view text, const std::string& origin);

std::vector<std::string> built_in_scene_names();
std::optional<Scene> built_in_scene(const std::string& name);

}  // namespace biotope
