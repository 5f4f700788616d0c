#include "host/io/script.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/io/lines.hpp"
#include "host/io/scene_file.hpp"
#include "sim/core/error.hpp"
#include "sim/core/parameters.hpp"
#include "sim/core/text.hpp"

namespace biotope {
namespace {

/// In the order of Edit::Kind.
constexpr std::string_view kVerbs[] = {"brush", "erase", "move", "remove", "bond"};

/// As in the viewer. The time that a dab takes grows with the square of it.
constexpr double kMostAmount = 1000;

/// The double with the fewest digits that still gives this float.
double shortest(float value) {
  const double brief = parse_number<double>(fmt::to_string(value)).value_or(value);
  return static_cast<float>(brief) == value ? brief : value;
}

Edit read_edit(Edit::Kind kind, const SettingMap& fields, const std::vector<Brush>& brushes,
               const Lines& lines) {
  Parameters parameters({.world = "", .settings = fields});
  Edit edit{kind};
  Numbers at;
  parameters.bind(at, {.key = "at", .fallback = Numbers{0, 0, 0}, .min = -1e9, .max = 1e9});
  if (at.size() != 2 && at.size() != 3) parameters.refuse("at", "must be [x, y] or [x, y, z]");
  at.resize(3);
  edit.at = {at[0], at[1], at[2]};
  parameters.bind(edit.radius, {.key = "radius", .fallback = 0, .min = 0, .max = 1e9});
  parameters.bind(edit.amount, {.key = "amount", .fallback = 1, .max = kMostAmount});
  parameters.bind(edit.serial, {.key = "serial", .fallback = 0});
  if (kind == Edit::Kind::kBrush) {
    Parameter with{.key = "with", .fallback = ""};
    for (const Brush& brush : brushes) with.choices.push_back(brush.name);
    enum class Choice : uint32_t {} choice{};
    parameters.bind(choice, with);
    edit.brush = static_cast<uint32_t>(choice);
  } else if (kind != Edit::Kind::kErase) {
    parameters.bind(edit.subject.table, {.key = "table", .fallback = ""});
    parameters.bind(edit.subject.id, {.key = "id", .fallback = 0});
    parameters.bind(edit.whole, {.key = "whole", .fallback = false});
    parameters.bind(edit.other, {.key = "other", .fallback = 0});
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

std::vector<Deed> parse_script(std::string_view text, const std::vector<Brush>& brushes,
                               const std::string& name) {
  std::vector<Deed> deeds;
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
    if (!deeds.empty() && *step < deeds.back().step) lines.refuse("steps must not go back");
    SettingMap fields = parse_settings(line.substr(brace), lines.place());
    deeds.emplace_back().step = *step;
    if (verb == std::end(kVerbs)) {
      deeds.back().what = std::move(fields);
    } else {
      const auto kind = static_cast<Edit::Kind>(verb - std::begin(kVerbs));
      deeds.back().what = read_edit(kind, fields, brushes, lines);
    }
  }
  return deeds;
}

std::string format_deed(const Deed& deed, const std::vector<Brush>& brushes) {
  if (const auto* changes = std::get_if<SettingMap>(&deed.what)) {
    return fmt::format("{} set {}\n", deed.step, format_settings(*changes));
  }
  const Edit& edit = std::get<Edit>(deed.what);
  SettingMap fields{
      {"at", {Numbers{shortest(edit.at.x), shortest(edit.at.y), shortest(edit.at.z)}}}};
  if (edit.radius != 0) fields["radius"] = {shortest(edit.radius)};
  if (edit.amount != 1) fields["amount"] = {int64_t{edit.amount}};
  if (edit.serial != 0) fields["serial"] = {static_cast<int64_t>(edit.serial)};
  if (edit.kind == Edit::Kind::kBrush) {
    fields["with"] = {brushes.at(edit.brush).name};
  } else if (edit.kind != Edit::Kind::kErase) {
    fields["table"] = {edit.subject.table};
    fields["id"] = {static_cast<int64_t>(edit.subject.id)};
    if (edit.whole) fields["whole"] = {true};
    if (edit.kind == Edit::Kind::kBond) fields["other"] = {static_cast<int64_t>(edit.other)};
  }
  return fmt::format("{} {} {}\n", deed.step, kVerbs[static_cast<size_t>(edit.kind)],
                     format_settings(fields));
}

}  // namespace biotope
