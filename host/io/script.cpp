#include "host/io/script.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/lines.hpp"
#include "host/io/scene_file.hpp"
#include "sim/config/parameters.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

/// In the order of Edit::Kind.
constexpr std::string_view kVerbs[] = {"brush", "erase", "move", "remove",
                                       "bond",  "stir",  "pull", "push"};

/// As in the viewer. The time that a stroke takes grows with the square of it.
constexpr double kMostAmount = 1000;

/// The double with the fewest digits that still gives this float.
double shortest(float value) {
  const double brief = parse_number<double>(fmt::to_string(value)).value_or(value);
  return static_cast<float>(brief) == value ? brief : value;
}

Vec3 read_vector(Parameters& parameters, const std::string& key, const Numbers& fallback) {
  Numbers numbers;
  parameters.bind(numbers, key, fallback, "", {.min = -1e9, .max = 1e9});
  if (numbers.size() != 2 && numbers.size() != 3)
    parameters.refuse(key, "must be [x, y] or [x, y, z]");
  numbers.resize(3);
  return {numbers[0], numbers[1], numbers[2]};
}

Setting setting_of(Vec3 vector) {
  return {Numbers{shortest(vector.x), shortest(vector.y), shortest(vector.z)}};
}

Edit read_edit(Edit::Kind kind, const SettingMap& fields, const std::vector<Brush>& brushes,
               const Lines& lines) {
  Parameters parameters({.world = "", .settings = fields});
  Edit edit{kind};
  edit.at = read_vector(parameters, "at", {0, 0, 0});
  parameters.bind(edit.radius, "radius", 0, "", {.min = 0, .max = 1e9});
  parameters.bind(edit.amount, "amount", 1, "", {.max = kMostAmount});
  parameters.bind(edit.serial, "serial", 0, "");
  if (kind == Edit::Kind::kBrush) {
    ParameterOptions with;
    for (const Brush& brush : brushes) with.choices.push_back(brush.name);
    enum class Choice : uint32_t {} choice{};
    parameters.bind(choice, "with", "", "", with);
    edit.brush = static_cast<uint32_t>(choice);
  } else if (edit.is_force()) {
    parameters.bind(edit.speed, "speed", 0, "", {.min = 0, .max = 1e19});
    edit.axis = read_vector(parameters, "axis", {0, 0, 1});
    if (!fields.contains("speed") || !fields.contains("radius"))
      lines.refuse("give a radius and a speed");
  } else if (kind != Edit::Kind::kErase) {
    parameters.bind(edit.subject.table, "table", "", "");
    parameters.bind(edit.subject.id, "id", 0, "");
    parameters.bind(edit.whole, "whole", false, "");
    parameters.bind(edit.other, "other", 0, "");
    if (kind == Edit::Kind::kBond && !fields.contains("other")) lines.refuse("give the other id");
    if (!fields.contains("table") || !fields.contains("id")) lines.refuse("give a table and an id");
  }
  const std::vector<Parameter>& known = parameters.declared();
  for (const auto& field : fields) {
    if (std::ranges::find(known, field.first, &Parameter::key) != known.end()) continue;
    lines.refuse(fmt::format("unknown key '{}'", field.first));
  }
  return edit;
}

}  // namespace

std::vector<ScriptAction> parse_script(std::string_view text, const std::vector<Brush>& brushes,
                                       const std::string& name) {
  std::vector<ScriptAction> actions;
  Lines lines(text, name);
  while (lines.skip_blank()) {
    const std::string_view line = trim(lines.next());
    if (line.starts_with('#')) continue;
    const size_t brace = line.find('{');
    const auto words = words_of(line.substr(0, brace));
    const auto* verb = std::ranges::find(kVerbs, words.size() == 2 ? words[1] : "");
    const auto step = parse_number<uint64_t>(words.empty() ? "" : words[0]);
    if (!step || brace == std::string_view::npos || words.size() != 2 ||
        (verb == std::end(kVerbs) && words[1] != "set")) {
      lines.refuse(
          fmt::format("expected a step, then set, {}, then {{ KEY = VALUE, ... }}, but got {}",
                      fmt::join(kVerbs, ", "), excerpt(line)));
    }
    if (!actions.empty() && *step < actions.back().step) lines.refuse("steps must not go back");
    SettingMap fields = parse_settings(line.substr(brace), lines.place());
    actions.emplace_back().step = *step;
    if (verb == std::end(kVerbs)) {
      actions.back().what = std::move(fields);
    } else {
      const auto kind = static_cast<Edit::Kind>(verb - std::begin(kVerbs));
      actions.back().what = read_edit(kind, fields, brushes, lines);
    }
  }
  return actions;
}

std::string format_action(const ScriptAction& action, const std::vector<Brush>& brushes) {
  if (const auto* changes = std::get_if<SettingMap>(&action.what)) {
    return fmt::format("{} set {}\n", action.step, format_settings(*changes));
  }
  const Edit& edit = std::get<Edit>(action.what);
  SettingMap fields{{"at", setting_of(edit.at)}};
  if (edit.radius != 0 || edit.is_force()) fields["radius"] = {shortest(edit.radius)};
  if (edit.amount != 1) fields["amount"] = {int64_t{edit.amount}};
  if (edit.serial != 0) fields["serial"] = {static_cast<int64_t>(edit.serial)};
  if (edit.kind == Edit::Kind::kBrush) {
    fields["with"] = {brushes.at(edit.brush).name};
  } else if (edit.is_force()) {
    fields["speed"] = {shortest(edit.speed)};
    if (edit.kind == Edit::Kind::kStir) fields["axis"] = setting_of(edit.axis);
  } else if (edit.kind != Edit::Kind::kErase) {
    fields["table"] = {edit.subject.table};
    fields["id"] = {static_cast<int64_t>(edit.subject.id)};
    if (edit.whole) fields["whole"] = {true};
    if (edit.kind == Edit::Kind::kBond) fields["other"] = {static_cast<int64_t>(edit.other)};
  }
  return fmt::format("{} {} {}\n", action.step, kVerbs[static_cast<size_t>(edit.kind)],
                     format_settings(fields));
}

}  // namespace biotope
