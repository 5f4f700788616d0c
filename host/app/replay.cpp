#include "host/app/replay.hpp"

#include <fmt/format.h>

#include "host/io/checkpoint.hpp"
#include "host/io/digest.hpp"
#include "host/io/scene_file.hpp"

namespace biotope {

void write_replay(const Path& path, const Simulation& simulation, Scene scene) {
  World& world = *simulation.world;
  Snapshot start = simulation.start;
  start.scene = std::move(scene);
  SettingMap& settings = start.scene.settings;
  settings["script"] = {simulation.timeline->history()};
  settings["steps"] = {static_cast<int64_t>(world.step() - start.clock.step)};
  settings["summary"] = {fmt::format("A replay that ends at step {} with digest {} on {}",
                                     world.step(), digest(world.snapshot()),
                                     world.device().backend())};
  if (start.tables.empty()) return write_file(path, format_scene(start.scene));
  write_checkpoint(path, start, run_id(start));
}

}  // namespace biotope
