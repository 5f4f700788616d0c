#include "host/io/scene_file.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>
#include <toml++/toml.h>

#include "biotope/error.hpp"
#include "host/io/limits.hpp"
#include "host/io/particles/molecule_file.hpp"
#include "host/io/quoting.hpp"
#include "sim/engine/embedded.hpp"
#include "sim/engine/text.hpp"

namespace biotope {

std::span<const EmbeddedFile> embedded_scenes();

namespace {

constexpr std::string_view kExtension = ".toml";

std::optional<Value> value_of(const toml::node& node) {
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* whole = node.as_integer()) return whole->get();
  if (const auto* real = node.as_floating_point()) return real->get();
  if (const auto* text = node.as_string()) return text->get();
  const auto* array = node.as_array();
  if (array == nullptr) return std::nullopt;
  Numbers numbers;
  for (const toml::node& element : *array) {
    if (!element.is_number()) return std::nullopt;
    numbers.push_back(element.is_integer() ? static_cast<double>(element.as_integer()->get())
                                           : element.as_floating_point()->get());
  }
  return numbers;
}

void flatten(const toml::table& table, const std::string& prefix, const std::string& file,
             SettingMap& settings) {
  for (const auto& [name, node] : table) {
    const std::string origin = fmt::format("{}:{}", file, name.source().begin.line);
    check_name(name.str(), origin);
    const std::string key = prefix + std::string(name.str());
    check_depth(key, origin);
    if (const toml::table* inner = node.as_table()) {
      if (inner->empty() && !prefix.empty()) {
        throw InputError(fmt::format("{}: [{}] is empty; give it at least one key", origin, key));
      }
      flatten(*inner, key + '.', file, settings);
    } else if (node.is_array_of_tables()) {
      for (size_t number = 0; const toml::node& item : *node.as_array()) {
        if (item.as_table()->empty())
          throw InputError(fmt::format("{}: an entry of {} is empty", origin, key));
        flatten(*item.as_table(), fmt::format("{}.{}.", key, ++number), file, settings);
      }
    } else if (auto value = value_of(node)) {
      settings[key] = {std::move(*value), origin};
    } else {
      throw InputError(fmt::format(
          "{}: {} must be a number, true or false, text, or a list of numbers", origin, key));
    }
  }
}

std::string toml_key(std::string_view dotted) {
  std::vector<std::string> parts;
  for (const std::string_view part : split(dotted, '.')) {
    const bool bare = part.find_first_not_of(
                          "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") ==
                      std::string_view::npos;
    parts.push_back(bare ? std::string(part) : quoted_text(part));
  }
  return fmt::format("{}", fmt::join(parts, "."));
}

bool reads_well_as_lines(const std::string& text) {
  const auto unfit = [](unsigned char letter) {
    return (letter < ' ' && letter != '\n') || letter == 0x7F || letter == '\'';
  };
  return text.ends_with('\n') && is_utf8(text) && std::ranges::none_of(text, unfit);
}

}  // namespace

std::string format_value(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    return reads_well_as_lines(*text) ? "'''\n" + *text + "'''" : quoted_text(*text);
  }
  const std::string text = to_text(value);
  const bool looks_whole = text.find_first_not_of("-0123456789") == std::string::npos;
  return std::holds_alternative<double>(value) && looks_whole ? text + ".0" : text;
}

uint64_t parse_seed(std::string_view text, const std::string& origin) {
  if (const auto seed = parse_number<uint64_t>(text)) return *seed;
  throw InputError(fmt::format("{}: the seed '{}' must be a whole number from 0 to {}", origin,
                               text, std::numeric_limits<uint64_t>::max()));
}

SettingMap parse_toml(std::string_view text, const std::string& name) {
  if (const size_t line = line_of_deep_key(text)) refuse_deep_key(fmt::format("{}:{}", name, line));
  SettingMap settings;
  try {
    flatten(toml::parse(text), "", name, settings);
  } catch (const toml::parse_error& error) {
    const size_t line = error.source().begin.line;
    const auto lines = split(text, '\n');
    const bool in_seed = line - 1 < lines.size() && trim(lines[line - 1]).starts_with("seed");
    throw InputError(fmt::format("{}:{}: {}{}", name, line, error.description(),
                                 in_seed ? " (write a seed of 2^63 or more in quotes)" : ""));
  }
  return settings;
}

Scene parse_scene(std::string_view text, const std::string& name) {
  Scene scene{.world = "", .settings = parse_toml(text, name)};
  const auto world = scene.settings.extract("world");
  if (world.empty()) {
    throw InputError(fmt::format(
        "{}: a scene must name its world before any table, as in world = \"particles\"", name));
  }
  scene.world = to_text(world.mapped().value);
  if (const auto seed = scene.settings.extract("seed")) {
    scene.seed = parse_seed(to_text(seed.mapped().value), seed.mapped().origin);
  }
  return scene;
}

std::string format_toml(const SettingMap& settings) {
  std::map<std::string, std::string> tables;
  for (const auto& [key, setting] : settings) {
    const size_t dot = key.rfind('.');
    tables[dot == std::string::npos ? "" : key.substr(0, dot)] +=
        fmt::format("{} = {}\n", toml_key(key.substr(dot + 1)), format_value(setting.value));
  }
  std::string text;
  for (const auto& [table, lines] : tables) {
    text += table.empty() ? lines : fmt::format("\n[{}]\n{}", toml_key(table), lines);
  }
  return text;
}

SettingMap parse_settings(std::string_view text, const std::string& origin) {
  if (line_of_deep_key(text) > 0) refuse_deep_key(origin);
  SettingMap settings;
  try {
    const toml::table table = toml::parse("value = " + std::string(text));
    const toml::table* inner = table.get_as<toml::table>("value");
    if (inner == nullptr) throw InputError(origin + ": expected { KEY = VALUE, ... }");
    flatten(*inner, "", origin, settings);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}: {}", origin, error.description()));
  }
  for (auto& [key, setting] : settings) setting.origin = origin;
  return settings;
}

std::string format_settings(const SettingMap& settings) {
  std::vector<std::string> pairs;
  for (const auto& [key, setting] : settings) {
    const auto* text = std::get_if<std::string>(&setting.value);
    pairs.push_back(toml_key(key) + " = " +
                    (text != nullptr ? quoted_text(*text) : format_value(setting.value)));
  }
  return fmt::format("{{ {} }}", fmt::join(pairs, ", "));
}

std::string format_scene(const Scene& scene) {
  // TOML's integers are signed.
  const char* quote = scene.seed > std::numeric_limits<int64_t>::max() ? "\"" : "";
  return fmt::format("world = {0}\nseed = {2}{1}{2}\n", quoted_text(scene.world), scene.seed,
                     quote) +
         format_toml(scene.settings);
}

std::pair<std::string, Setting> parse_assignment(std::string_view assignment) {
  const size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw InputError(fmt::format("--set needs KEY=VALUE, as in --set count=1000, but got {}",
                                 quoted_text(assignment)));
  }
  const std::string key(trim(assignment.substr(0, equals)));
  for (const std::string_view name : split(key, '.')) check_name(name, "--set");
  const std::string text(trim(assignment.substr(equals + 1)));
  if (line_of_deep_key(text) > 0) return {key, {text, "--set"}};
  try {
    // A '#' would start a comment, and cut a colour or a summary short.
    const toml::table table = toml::parse("value = " + text);
    const bool whole_text = table.size() == 1 && text.find('#') == std::string::npos;
    if (auto value = value_of(*table.get("value"));
        value && (whole_text || std::holds_alternative<std::string>(*value))) {
      return {key, {std::move(*value), "--set"}};
    }
  } catch (const toml::parse_error&) {
    // People write .5 and 5., which TOML does not allow.
    if (const auto number = parse_number<double>(text)) return {key, {*number, "--set"}};
  }
  return {key, {text, "--set"}};
}

std::vector<std::string> built_in_scene_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_scenes()) {
    if (!file.name.ends_with(kExtension)) continue;
    names.emplace_back(file.name.substr(0, file.name.size() - kExtension.size()));
  }
  std::ranges::sort(names);
  return names;
}

std::optional<Scene> built_in_scene(const std::string& name) {
  const std::string file_name = name + std::string(kExtension);
  for (const EmbeddedFile& file : embedded_scenes()) {
    if (file.name != file_name) continue;
    Scene scene = parse_scene(file.text, "scenes/" + file_name);
    include_molecule_files({}, scene);
    return scene;
  }
  return std::nullopt;
}

}  // namespace biotope
