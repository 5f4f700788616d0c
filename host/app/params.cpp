#include <cmath>

#include <fmt/format.h>

#include "host/app/commands.hpp"
#include "host/app/json_output.hpp"
#include "sim/worlds.hpp"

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
  if (!parameter.choices.empty()) json["choices"] = parameter.choices;
  json["unit"] = parameter.unit;
  json["help"] = parameter.help;
  json["live"] = parameter.live;
  return json;
}

std::string format_entry(const Parameter& parameter) {
  std::vector<std::string> facts;
  if (!parameter.choices.empty()) {
    facts.push_back(fmt::format("{}", fmt::join(parameter.choices, " | ")));
  } else if (std::isfinite(parameter.min)) {
    facts.push_back(fmt::format("{:.10g} to {:.10g}", parameter.min, parameter.max));
  }
  if (!parameter.unit.empty()) facts.push_back(parameter.unit);
  if (parameter.live) facts.emplace_back("live");
  const char* quote = std::holds_alternative<std::string>(parameter.fallback) ? "\"" : "";
  const std::string fallback = parameter.follows.empty()
                                   ? fmt::format("= {1}{0}{1}", to_text(parameter.fallback), quote)
                                   : "follows " + parameter.follows;
  return fmt::format("{} {}{}\n    {}\n", parameter.key, fallback,
                     facts.empty() ? "" : fmt::format("  ({})", fmt::join(facts, "; ")),
                     parameter.help);
}

}  // namespace

int params_command(const std::string& world, bool json) {
  const std::vector<Parameter> parameters = list_parameters(world);
  if (json) {
    Json list = Json::array();
    for (const Parameter& parameter : parameters) list.push_back(describe(parameter));
    print_json(list);
  } else {
    std::string text = fmt::format("{}: {}\nKeys marked live may change in mid-run.\n\n", world,
                                   world_type(world).summary);
    for (const Parameter& parameter : parameters) text += format_entry(parameter);
    print_result(text);
  }
  return 0;
}

}  // namespace biotope
