#include "sim/view/look.hpp"

#include <algorithm>

namespace biotope {
namespace {

constexpr double kFarthest = 1e12;

PoseSettings declare_pose(Parameters& parameters, const std::string& table) {
  PoseSettings pose;
  parameters.bind(pose.target, table + ".target", Numbers{},
                  "The point to look at; [] for the middle of the world",
                  {.min = -kFarthest, .max = kFarthest, .live = true});
  if (pose.target.size() == 1 || pose.target.size() > 3) {
    parameters.refuse(table + ".target", "must be [x, y], [x, y, z] or []");
  }
  parameters.bind(pose.span, table + ".span", 0.0,
                  "The height of the view at the target; 0 fits the whole world",
                  {.min = 0, .max = kFarthest, .unit = "length", .live = true});
  parameters.bind(pose.zoom, table + ".zoom", 1.0, "Divides the span",
                  {.min = 0.01, .max = 1e6, .live = true});
  parameters.bind(pose.azimuth, table + ".azimuth", 30.0,
                  "In 3D, round the target; 0 looks along y",
                  {.min = -1e6, .max = 1e6, .unit = "degrees", .live = true});
  parameters.bind(pose.elevation, table + ".elevation", 22.0, "In 3D, above the target",
                  {.min = -89, .max = 89, .unit = "degrees", .live = true});
  return pose;
}

void declare_colours(Parameters& parameters, Look& look) {
  parameters.bind(look.colour, "look.colour", "",
                  "What colours show: a column, such as speed; \"\" for the world's choice",
                  {.live = true});
  parameters.bind(look.map, "look.map", "auto", "The colours for a column of numbers",
                  {.choices = {"auto", "viridis", "magma", "diverging"}, .live = true});
  parameters.bind(look.range, "look.range", Numbers{},
                  "The values at the ends of the map; [] follows the data",
                  {.min = -1e30, .max = 1e30, .live = true});
  if (!look.range.empty() && (look.range.size() != 2 || look.range[0] >= look.range[1])) {
    parameters.refuse("look.range", "must be [low, high] or []");
  }
}

void declare_effects(Parameters& parameters, Look& look) {
  look.background =
      declare_colour(parameters, "look.background",
                     R"(Behind all but a landscape, as in "#ffffff"; "" for night)", true);
  parameters.bind(look.shadows, "look.shadows", true,
                  "Whether particles in 3D cast them, at full quality", {.live = true});
  parameters.bind(look.depth_of_field, "look.depth_of_field", 0.0,
                  "Blurs what is nearer or farther than the camera's target, at full quality",
                  {.min = 0, .max = 2, .live = true});
  parameters.bind(look.surface, "look.surface", 0.0,
                  "Smooths spheres into one surface over this distance, at full quality",
                  {.min = 0, .max = 1e6, .unit = "length", .live = true});
  parameters.bind(look.streaks, "look.streaks", 0.0,
                  "Draws behind each particle the way that it goes in this long",
                  {.min = 0, .max = 1e9, .unit = "time", .live = true});
  parameters.bind(look.field, "look.field", "none",
                  "The electric potential's contours, or field lines, in the box's middle plane",
                  {.choices = {"none", "contours", "lines", "both"}, .live = true});
}

void declare_captions(Parameters& parameters, Look& look) {
  parameters.bind(look.title, "look.title", "", "Written across the top", {.live = true});
  parameters.bind(look.clock, "look.clock", false, "Whether to show the step and the time",
                  {.live = true});
  parameters.bind(look.scale_bar, "look.scale_bar", false,
                  "Whether to show a length, at the camera's target", {.live = true});
  parameters.bind(look.plot, "look.plot", "",
                  "A metric, or one of the world's charts such as biomass, to plot in a corner",
                  {.live = true});
}

}  // namespace

std::optional<Colour> declare_colour(Parameters& parameters, const std::string& key,
                                     std::string_view help, bool live) {
  std::string text;
  parameters.bind(text, key, "", help, {.live = live});
  if (text.empty()) return std::nullopt;
  const bool is_hex = text.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string::npos;
  if (text.size() != 7 || text[0] != '#' || !is_hex)
    parameters.refuse(key, R"(must be "#" and six hexadecimal digits, as in "#ffc83c")");
  return rgb(static_cast<uint32_t>(std::stoul(text.substr(1), nullptr, 16)));
}

Look Look::declare(Parameters& parameters) {
  Look look;
  declare_colours(parameters, look);
  parameters.bind(look.legend, "look.legend", true, "Whether to say what colours mean",
                  {.live = true});
  parameters.bind(look.size, "look.size", 1.0, "Scales spheres and discs",
                  {.min = 0.05, .max = 20, .live = true});
  parameters.bind(look.glow, "look.glow", false,
                  "Whether particles are spots of light that add up, as for stars", {.live = true});
  parameters.bind(look.exposure, "look.exposure", 1.0, "Brightness, before tone mapping",
                  {.min = 0.05, .max = 20, .live = true});
  parameters.bind(look.bloom, "look.bloom", 0.3, "How much bright things glow",
                  {.min = 0, .max = 2, .live = true});
  parameters.bind(look.trails, "look.trails", 0.0, "The share of a frame that lingers in the next",
                  {.min = 0, .max = 0.99, .live = true});
  parameters.bind(look.haze, "look.haze", 0.5, "How much things fade with distance, in 3D",
                  {.min = 0, .max = 3, .live = true});
  declare_effects(parameters, look);
  parameters.bind(look.sun_azimuth, "look.sun_azimuth", 95.0, "Where the sun is, outdoors",
                  {.min = -360, .max = 360, .unit = "degrees", .live = true});
  parameters.bind(look.sun_elevation, "look.sun_elevation", 28.0, "How high the sun is",
                  {.min = 2, .max = 89, .unit = "degrees", .live = true});
  parameters.bind(look.cut_axis, "look.cut_axis", "none",
                  "Across which a plane cuts particles away, to show the inside",
                  {.choices = {"none", "x", "y", "z"}, .live = true});
  parameters.bind(look.cut, "look.cut", 0.5,
                  "The share of the box, from its low side, that is cut away",
                  {.min = 0, .max = 1, .live = true});
  parameters.bind(look.hash, "look.hash", false,
                  "Whether to outline the cells of the spatial hash, or of the tree",
                  {.live = true});
  parameters.bind(look.hash_level, "look.hash_level", -1, "The level to outline; -1 for all",
                  {.min = -1, .max = 15, .live = true});
  parameters.bind(look.steps_per_frame, "look.steps_per_frame", 1,
                  "Between frames, in the viewer and in films",
                  {.min = 1, .max = 100000, .unit = "steps", .live = true});
  declare_captions(parameters, look);
  return look;
}

CameraSettings CameraSettings::declare(Parameters& parameters) {
  CameraSettings camera;
  parameters.bind(camera.motion, "camera.motion", "fixed", "How the camera moves by itself",
                  {.choices = {"fixed", "orbit", "keyframes"}, .live = true});
  camera.pose = declare_pose(parameters, "camera");
  parameters.bind(camera.field_of_view, "camera.field_of_view", 35.0, "From bottom to top, in 3D",
                  {.min = 5, .max = 120, .unit = "degrees", .live = true});
  parameters.bind(camera.orbit_speed, "camera.orbit_speed", 4.0, "How fast an orbit turns",
                  {.min = -360, .max = 360, .unit = "degrees/s", .live = true});
  parameters.bind(camera.follows, "camera.follow", false,
                  "Whether a picture or film keeps to the creature nearest its middle",
                  {.live = true});
  for (const std::string& name : parameters.entries("camera.keyframe")) {
    const std::string table = "camera.keyframe." + name;
    Keyframe& keyframe = camera.keyframes.emplace_back();
    parameters.bind(keyframe.time, table + ".time", 0.0, "When in the film the camera is here",
                    {.min = 0, .max = 1e6, .unit = "s", .live = true});
    keyframe.pose = declare_pose(parameters, table);
  }
  std::ranges::stable_sort(camera.keyframes, {}, &Keyframe::time);
  if (camera.motion == Motion::kKeyframes && camera.keyframes.empty()) {
    parameters.refuse("camera.motion", "needs at least one [camera.keyframe.NAME] table");
  }
  return camera;
}

}  // namespace biotope
