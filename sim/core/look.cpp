#include "sim/core/look.hpp"

#include <algorithm>

namespace biotope {
namespace {

constexpr double kFarthest = 1e12;

template <class Field>
void bind_live(Parameters& parameters, Field& field, Parameter parameter) {
  parameter.live = true;
  parameters.bind(field, std::move(parameter));
}

PoseSettings declare_pose(Parameters& parameters, const std::string& table) {
  PoseSettings pose;
  bind_live(parameters, pose.target,
            {.key = table + ".target",
             .fallback = Numbers{},
             .min = -kFarthest,
             .max = kFarthest,
             .help = "The point to look at; [] for the middle of the world"});
  if (pose.target.size() == 1 || pose.target.size() > 3) {
    parameters.refuse(table + ".target", "must be [x, y], [x, y, z] or []");
  }
  bind_live(parameters, pose.span,
            {.key = table + ".span",
             .fallback = 0.0,
             .min = 0,
             .max = kFarthest,
             .unit = "length",
             .help = "The height of the view at the target; 0 fits the whole world"});
  bind_live(parameters, pose.zoom,
            {.key = table + ".zoom",
             .fallback = 1.0,
             .min = 0.01,
             .max = 1e6,
             .help = "Divides the span"});
  bind_live(parameters, pose.azimuth,
            {.key = table + ".azimuth",
             .fallback = 30.0,
             .min = -1e6,
             .max = 1e6,
             .unit = "degrees",
             .help = "In 3D, round the target; 0 looks along y"});
  bind_live(parameters, pose.elevation,
            {.key = table + ".elevation",
             .fallback = 22.0,
             .min = -89,
             .max = 89,
             .unit = "degrees",
             .help = "In 3D, above the target"});
  return pose;
}

void declare_colours(Parameters& parameters, Look& look) {
  bind_live(parameters, look.colour,
            {.key = "look.colour",
             .fallback = "",
             .help = "What colours show: a column, such as speed; \"\" for the world's choice"});
  bind_live(parameters, look.map,
            {.key = "look.map",
             .fallback = "auto",
             .choices = {"auto", "viridis", "magma", "diverging"},
             .help = "The colours for a column of numbers"});
  bind_live(parameters, look.range,
            {.key = "look.range",
             .fallback = Numbers{},
             .min = -1e30,
             .max = 1e30,
             .help = "The values at the ends of the map; [] follows the data"});
  if (!look.range.empty() && (look.range.size() != 2 || look.range[0] >= look.range[1])) {
    parameters.refuse("look.range", "must be [low, high] or []");
  }
}

}  // namespace

Look Look::declare(Parameters& parameters) {
  Look look;
  const auto bind = [&](auto& field, const char* name, Value fallback, double min, double max,
                        const char* help, const char* unit = "") {
    bind_live(parameters, field,
              {std::string("look.") + name, std::move(fallback), min, max, {}, unit, help});
  };
  declare_colours(parameters, look);
  bind_live(parameters, look.legend,
            {.key = "look.legend", .fallback = true, .help = "Whether to say what colours mean"});
  bind(look.size, "size", 1.0, 0.05, 20, "Scales spheres and discs");
  bind(look.exposure, "exposure", 1.0, 0.05, 20, "Brightness, before tone mapping");
  bind(look.bloom, "bloom", 0.3, 0, 2, "How much bright things glow");
  bind(look.trails, "trails", 0.0, 0, 0.99, "The share of a frame that lingers in the next");
  bind(look.haze, "haze", 0.5, 0, 3, "How much things fade with distance, in 3D");
  bind(look.sun_azimuth, "sun_azimuth", 95.0, -360, 360, "Where the sun is, outdoors", "degrees");
  bind(look.sun_elevation, "sun_elevation", 28.0, 2, 89, "How high the sun is", "degrees");
  bind_live(parameters, look.cut_axis,
            {.key = "look.cut_axis",
             .fallback = "none",
             .choices = {"none", "x", "y", "z"},
             .help = "Across which a plane cuts particles away, to show the inside"});
  bind(look.cut, "cut", 0.5, 0, 1, "The share of the box, from its low side, that is cut away");
  bind_live(parameters, look.hash,
            {.key = "look.hash",
             .fallback = false,
             .help = "Whether to outline the spatial hash's occupied cells"});
  bind(look.hash_level, "hash_level", -1, -1, 15, "The level to outline; -1 for all");
  bind(look.steps_per_frame, "steps_per_frame", 1, 1, 100000,
       "Between frames, in the viewer and in films", "steps");
  return look;
}

CameraSettings CameraSettings::declare(Parameters& parameters) {
  CameraSettings camera;
  bind_live(parameters, camera.motion,
            {.key = "camera.motion",
             .fallback = "fixed",
             .choices = {"fixed", "orbit", "keyframes"},
             .help = "How the camera moves by itself"});
  camera.pose = declare_pose(parameters, "camera");
  bind_live(parameters, camera.field_of_view,
            {.key = "camera.field_of_view",
             .fallback = 35.0,
             .min = 5,
             .max = 120,
             .unit = "degrees",
             .help = "From bottom to top, in 3D"});
  bind_live(parameters, camera.orbit_speed,
            {.key = "camera.orbit_speed",
             .fallback = 4.0,
             .min = -360,
             .max = 360,
             .unit = "degrees/s",
             .help = "How fast an orbit turns"});
  for (const std::string& name : parameters.entries("camera.keyframe")) {
    const std::string table = "camera.keyframe." + name;
    Keyframe& keyframe = camera.keyframes.emplace_back();
    bind_live(parameters, keyframe.time,
              {.key = table + ".time",
               .fallback = 0.0,
               .min = 0,
               .max = 1e6,
               .unit = "s",
               .help = "When in the film the camera is here"});
    keyframe.pose = declare_pose(parameters, table);
  }
  std::ranges::stable_sort(camera.keyframes, {}, &Keyframe::time);
  if (camera.motion == Motion::kKeyframes && camera.keyframes.empty()) {
    parameters.refuse("camera.motion", "needs at least one [camera.keyframe.NAME] table");
  }
  return camera;
}

}  // namespace biotope
