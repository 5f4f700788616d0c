#include <cmath>

#include <fmt/format.h>

#include "host/app/commands.hpp"
#include "host/app/json_output.hpp"
#include "sim/engine/registry.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

/// In the order of Value's types.
constexpr const char* kValueTypes[] = {"boolean", "integer", "number", "text", "list"};

Json describe(const Parameter& parameter) {
  Json json{{"name", parameter.key},
            {"type", kValueTypes[parameter.fallback.index()]},
            {"default", parameter.follows.empty() ? json_of(parameter.fallback) : Json()}};
  if (!parameter.follows.empty()) json["follows"] = parameter.follows;
  if (std::isfinite(parameter.min)) json["min"] = parameter.min;
  if (std::isfinite(parameter.max)) json["max"] = parameter.max;
  if (!parameter.min_follows.empty()) json["min_follows"] = parameter.min_follows;
  if (!parameter.max_follows.empty()) json["max_follows"] = parameter.max_follows;
  if (!parameter.choices.empty()) json["choices"] = parameter.choices;
  json["unit"] = parameter.unit;
  json["help"] = parameter.help;
  json["live"] = parameter.live;
  return json;
}

std::string range_of(const Parameter& parameter, const char* between_choices) {
  if (!parameter.choices.empty())
    return fmt::to_string(fmt::join(parameter.choices, between_choices));
  // The limit of a field's type says nothing about the parameter.
  constexpr double kNoLimit = 1e14;
  if (parameter.min < -kNoLimit) return "";
  const auto text = [](double bound, const std::string& follows) {
    return follows.empty() ? fmt::format("{:.10g}", bound) : follows;
  };
  const std::string least = text(parameter.min, parameter.min_follows);
  if (parameter.max > kNoLimit) return least + " or more";
  return least + " to " + text(parameter.max, parameter.max_follows);
}

std::string default_of(const Parameter& parameter) {
  const char* quote = std::holds_alternative<std::string>(parameter.fallback) ? "\"" : "";
  return parameter.follows.empty() ? fmt::format("{1}{0}{1}", to_text(parameter.fallback), quote)
                                   : "follows " + parameter.follows;
}

std::string format_entry(const Parameter& parameter) {
  std::vector<std::string> facts{range_of(parameter, " | "), parameter.unit,
                                 parameter.live ? "live" : ""};
  std::erase(facts, "");
  return fmt::format("{} {}{}{}\n    {}\n", parameter.key, parameter.follows.empty() ? "= " : "",
                     default_of(parameter),
                     facts.empty() ? "" : fmt::format("  ({})", fmt::join(facts, "; ")),
                     parameter.help);
}

std::string format_table(const std::vector<Parameter>& parameters) {
  std::string text =
      "| Key | Default | Range | Unit | Live | Meaning |\n|---|---|---|---|---|---|\n";
  for (const Parameter& parameter : parameters) {
    text += fmt::format("| `{}` | {} | {} | {} | {} | {} |\n", parameter.key, default_of(parameter),
                        range_of(parameter, ", "), parameter.unit, parameter.live ? "yes" : "",
                        fmt::join(split(parameter.help, '|'), "\\|"));
  }
  return text;
}

/// A world's own keys come first in its list, and the common ones after them.
std::vector<Parameter> choose_parameters(const std::string& name, bool with_common) {
  const bool common = name == "common";
  const WorldType& world = common ? *world_types().front() : world_type(name);
  Parameters own(Scene{std::string(world.name)}, Parameters::Mode::kListing);
  world.declare(own);
  if (!common && !with_common) return own.declared();
  std::vector<Parameter> all = list_parameters(own.scene().world);
  if (common) all.erase(all.begin(), all.begin() + std::ssize(own.declared()));
  return all;
}

}  // namespace

int params_command(const std::string& world, bool json, bool markdown) {
  const std::vector<Parameter> parameters = choose_parameters(world, !markdown);
  if (json) {
    Json list = Json::array();
    for (const Parameter& parameter : parameters) list.push_back(describe(parameter));
    print_json(list);
  } else if (markdown) {
    print_result(format_table(parameters));
  } else {
    std::string text = fmt::format(
        "{}: {}\nKeys marked live may change in mid-run.\n\n", world,
        world == "common" ? "The keys that every world has" : world_type(world).summary);
    for (const Parameter& parameter : parameters) text += format_entry(parameter);
    print_result(text);
  }
  return 0;
}

}  // namespace biotope
