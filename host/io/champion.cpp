// A champion's file is a scene of one machine, so it can be run as it is, or given to --from.

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/formats.hpp"
#include "host/io/scene_file.hpp"
#include "sim/engine/registry.hpp"
#include "sim/machines/design_keys.hpp"

namespace biotope {

namespace {

Snapshot machine_in(Scene scene, const std::string& origin) {
  scene = resolve(scene).scene();
  std::erase_if(scene.settings,
                [](const auto& entry) { return !entry.first.starts_with("node."); });
  // So that no part of the scene's own machine is left on this one.
  for (const std::string_view node : machines::kNodeNames) {
    scene.settings.try_emplace(fmt::format("node.{}.part", node), Setting{"empty", origin});
  }
  return {scene};
}

Snapshot read_champion(const Import& from) {
  const Path& path = from.path;
  Scene scene = parse_scene(read_text(path), path.string());
  if (scene.world != from.scene.world) {
    throw InputError(
        fmt::format(R"({}: world = "{}" must be "machines")", path.string(), scene.world));
  }
  if (scene.entries("node").empty()) {
    throw InputError(fmt::format(
        "{}: there is no machine in it; `biotope export RUN --to champion.toml` writes one",
        path.string()));
  }
  return machine_in(std::move(scene), path.string());
}

/// Jointed machines are taken from the run's own tables.
Snapshot champion_of(Snapshot run, const Import& /*from*/) {
  if (run.find("map") != nullptr) return run;
  return machine_in(machines::champion_scene(run, 0), "--from");
}

void write_champion(const Path& path, const Snapshot& snapshot, const ExportOptions& options) {
  const Scene scene = machines::champion_scene(snapshot, options.generation);
  std::vector<std::string_view> sensors;
  for (const std::string_view node : machines::kNodeNames) {
    if (scene.settings.contains(fmt::format("node.{}.cone", node))) sensors.push_back(node);
  }
  std::string text =
      "# Replay it:     biotope view FILE\n"
      "# Evolve it on:  biotope view machines --from FILE\n";
  if (!sensors.empty()) {
    text += fmt::format("# Each wheel's weights are for the sensors at: {}\n",
                        fmt::join(sensors, ", "));
  }
  write_file(path, text + format_scene(scene));
}

const RegisterFormats kMachineFormats(
    "machines", {.formats = {{"only the machines world has champions",
                              [](const Path& path) { return extension_of(path) == ".toml"; },
                              read_champion, write_champion}},
                 .read_run = champion_of,
                 .takes_key = [](const std::string& key) { return key.starts_with("node."); }});

}  // namespace
}  // namespace biotope
