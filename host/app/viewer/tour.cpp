#include "host/app/viewer/tour.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

#include "host/io/scene_file.hpp"

namespace biotope {
namespace {

struct Stop {
  const char* scene;
  const char* caption;
  int64_t count_a_core;  ///< 0 if it has one size everywhere.
  int64_t count_on_gpu;
  double last_zoom;  ///< Of the camera, over the scene's own.
  double turn;       ///< Degrees round the target, in 3D.
  const char* settings;
};

constexpr Stop kStops[] = {
    {"galaxies", "Two galaxies collide, and gravity draws out their tails", 4000, 400'000, 0.9, 25,
     "{ look.steps_per_frame = 3 }"},
    {"replicator", "One molecule copies itself, by ten rules that name no sequence", 0, 0, 1.8, 0,
     "{ look.steps_per_frame = 40, look.plot = 'strands' }"},
    {"foragers", "Creatures with small brains evolve to find food", 1500, 100'000, 1.3, 40,
     "{ camera.span = 22, look.steps_per_frame = 2, look.plot = 'alignment' }"},
    {"crystal", "Charges freeze into salt; each hue is a grain", 2500, 100'000, 1.5, 0,
     "{ look.steps_per_frame = 30, cooling_steps = 6000 }"},
    {"continent", "Plants, rabbits and foxes share a fixed mass", 0, 0, 7, 0,
     "{ width = 384, height = 248, look.plot = 'biomass' }"},
    {"vesicle", "A membrane of lipids, cut open, keeps its solutes in", 0, 0, 1.3, 30,
     "{ camera.azimuth = -15, look.steps_per_frame = 6 }"},
    {"reef", "Bodies, diets and brains evolve together", 0, 0, 3, 0,
     "{ look.steps_per_frame = 2 }"},
    {"machines-hills", "Random parts evolve into vehicles", 256, 16384, 1, 0,
     "{ look.steps_per_frame = 12 }"},
};

int64_t count_for(const Stop& stop, const Device& device) {
  const int64_t cores = std::clamp(std::thread::hardware_concurrency(), 2U, 16U);
  return device.backend() == "cuda" ? stop.count_on_gpu : stop.count_a_core * cores;
}

}  // namespace

size_t tour_stops() { return std::size(kStops); }

Source tour_stop(uint64_t index, double seconds, const Device& device) {
  const Stop& stop = kStops[index % tour_stops()];
  Source source{.name = stop.scene,
                .changes = parse_settings(stop.settings, "the tour"),
                .seed = 1 + index / tour_stops()};
  SettingMap& changes = source.changes;
  if (stop.count_a_core > 0) changes["count"] = {count_for(stop, device)};
  changes["look.title"] = {stop.caption};

  Scene scene = built_in_scene(stop.scene).value();
  for (const auto& [key, setting] : changes) scene.settings[key] = setting;
  const PoseSettings pose = read_settings<CameraSettings>(scene).pose;
  const auto add_keyframe = [&](const std::string& table, double time, double zoom, double turn) {
    changes[table + ".time"] = {time};
    changes[table + ".target"] = {pose.target};
    changes[table + ".span"] = {double{pose.span}};
    changes[table + ".zoom"] = {zoom * pose.zoom};
    changes[table + ".azimuth"] = {pose.azimuth + turn};
    changes[table + ".elevation"] = {double{pose.elevation}};
  };
  changes["camera.motion"] = {"keyframes"};
  add_keyframe("camera.keyframe.first", 0, 1, 0);
  add_keyframe("camera.keyframe.last", seconds, stop.last_zoom, stop.turn);
  return source;
}

Source opening_source(Source changes, const Device& device) {
  // A file of particles brings its own count.
  if (changes.changes.contains("from")) {
    changes.name = "plasma";
    return changes;
  }
  changes.name = kStops[0].scene;
  changes.changes.try_emplace("count", Setting{count_for(kStops[0], device)});
  return changes;
}

}  // namespace biotope
