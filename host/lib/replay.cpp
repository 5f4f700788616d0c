#include "host/lib/replay.hpp"

#include <fmt/format.h>

#include "host/io/checkpoint.hpp"
#include "host/io/digest.hpp"
#include "host/io/scene_file.hpp"

namespace biotope {

void write_replay(const Path& path, const Run& run, Scene scene) {
  World& world = *run.world;
  Snapshot start = run.start;
  start.scene = std::move(scene);
  SettingMap& settings = start.scene.settings;
  settings["script"] = {run.timeline->history()};
  settings["steps"] = {static_cast<int64_t>(world.step() - start.clock.step)};
  settings["summary"] = {fmt::format("A replay that ends at step {} with digest {} on {}",
                                     world.step(), digest(world.snapshot()),
                                     world.device().backend())};
  if (start.tables.empty()) return write_file(path, format_scene(start.scene));
  write_checkpoint(path, start, run_id(start));
}

}  // namespace biotope
