#include <algorithm>

#include <fmt/format.h>

#include "host/app/manual.hpp"
#include "host/io/scene_file.hpp"
#include "sim/engine/registry.hpp"

namespace biotope {
namespace {

// With no reply, `-o default` offers files.
constexpr const char* kFunction = R"(
_biotope() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} command=${COMP_WORDS[1]}
  local offers typed
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    offers=$(_biotope_offers commands)
  elif [[ $before == --set || $before == --vary ]]; then
    for typed in "${COMP_WORDS[@]:2}"; do offers+=$(_biotope_offers "keys $typed"); done
    compopt -o nospace 2>/dev/null
  elif [[ $word == -* ]]; then
    offers=$(_biotope_offers "$command")
  elif [[ $before == -* ]]; then
    offers=$(_biotope_offers "$command $before")
  else
    offers=$(_biotope_offers "$command argument")
    compopt -o filenames 2>/dev/null
    [[ $command == params ]] || mapfile -t COMPREPLY < <(compgen -f -- "$word")
  fi
  mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -W "$offers" -- "$word")
}
complete -o default -F _biotope biotope
)";

}  // namespace

std::string bash_completion(const std::vector<CommandHelp>& commands) {
  std::string cases;
  const auto offer = [&](const std::string& when, const std::vector<std::string>& words) {
    cases += fmt::format("    '{}') echo '{}' ;;\n", when, fmt::join(words, " "));
  };
  std::vector<std::string> worlds;
  for (const WorldType* world : world_types()) worlds.emplace_back(world->name);
  std::vector<std::string> names;
  for (const CommandHelp& command : commands) {
    names.push_back(command.name);
    std::vector<std::string> flags{"--help"};
    for (OptionHelp option : command.options) {
      if (option.name.starts_with('-')) flags.push_back(option.name);
      if (option.name == "SOURCE") offer(command.name + " argument", built_in_scene_names());
      if (option.name == "WORLD") offer(command.name + " argument", worlds);
      if (option.value.find('|') == std::string::npos) continue;
      std::ranges::replace(option.value, '|', ' ');
      offer(command.name + ' ' + option.name, {option.value});
    }
    offer(command.name, flags);
  }
  offer("commands", names);
  for (const std::string& scene : built_in_scene_names()) {
    const Parameters parameters = resolve(built_in_scene(scene).value());
    std::vector<std::string> keys;
    for (const Parameter& parameter : parameters.declared()) keys.push_back(parameter.key + '=');
    offer("keys " + scene, keys);
  }
  return fmt::format(
      "# Completion for biotope in bash, written by `biotope completion`.\n\n"
      "_biotope_offers() {{\n  case $1 in\n{}  esac\n}}\n{}",
      cases, kFunction);
}

}  // namespace biotope
