// The [look] and [camera] tables, which every scene may have. Neither changes what a step does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/config/parameters.hpp"
#include "sim/view/colour.hpp"

namespace biotope {

/// Binds a key such as "#ffc83c". Empty if that is "".
std::optional<Colour> declare_colour(Parameters& parameters, const std::string& key,
                                     std::string_view help, bool live);

struct Look {
  enum class Map : std::uint8_t { kAuto, kViridis, kMagma, kDiverging };

  enum class Axis : std::uint8_t { kNone, kX, kY, kZ };

  enum class Field : std::uint8_t { kNone, kContours, kLines, kBoth };

  std::string colour;  ///< One of the world's own colourings, or a column. Empty for the default.
  Map map = Map::kAuto;
  Numbers range;
  bool legend = true;
  float size = 1;
  bool glow = false;
  float exposure = 1;
  float bloom = 0;
  float trails = 0;
  float haze = 0;
  std::optional<Colour> background;
  bool shadows = true;
  float depth_of_field = 0;
  float surface = 0;
  float streaks = 0;
  Field field = Field::kNone;
  float sun_azimuth = 0;
  float sun_elevation = 0;
  Axis cut_axis = Axis::kNone;
  float cut = 0;
  bool hash = false;
  int hash_level = -1;
  std::uint32_t steps_per_frame = 1;

  std::string title;
  bool clock = false;
  bool scale_bar = false;
  std::string plot;

  static Look declare(Parameters& parameters);
};

/// Where the camera is. Angles are in degrees.
struct PoseSettings {
  Numbers target;
  float span = 0;
  float zoom = 1;
  float azimuth = 0;
  float elevation = 0;
};

struct CameraSettings {
  enum class Motion : std::uint8_t { kFixed, kOrbit, kKeyframes };

  struct Keyframe {
    float time = 0;
    PoseSettings pose;
  };

  Motion motion = Motion::kFixed;
  PoseSettings pose;
  float field_of_view = 0;
  float orbit_speed = 0;
  bool follows = false;
  std::vector<Keyframe> keyframes;  ///< In order of time.

  static CameraSettings declare(Parameters& parameters);
};

}  // namespace biotope
