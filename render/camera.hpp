#pragma once

#include <glm/mat3x3.hpp>

#include "sim/view/canvas.hpp"
#include "sim/view/display.hpp"

namespace biotope {

struct Pose {
  Vec3 target{};
  float span = 1;     ///< The height of the view at the target.
  float azimuth = 0;  ///< In degrees, as is the elevation.
  float elevation = 0;

  bool operator==(const Pose&) const = default;
};

/// Pixels count from the picture's top left corner.
struct Camera {
  Display::Space space = Display::Space::kFlat;
  Vec3 low{};  ///< The corners of the world.
  Vec3 high{1};
  Vec2 size{1};
  float field_of_view = 35;
  Pose pose{};

  /// Where a scene puts the camera, `seconds` into its film.
  static Camera of_scene(const Display& display, const CameraSettings& settings, Vec2 size,
                         double seconds = 0);

  [[nodiscard]] bool flat() const { return space == Display::Space::kFlat; }
  [[nodiscard]] float distance() const;
  [[nodiscard]] Vec3 eye() const;

  /// Right, up and backward, as columns.
  [[nodiscard]] glm::mat3 axes() const;

  /// Scales the view's edges to 1: in 3D, at a distance of 1.
  [[nodiscard]] Vec2 lens() const;

  [[nodiscard]] VisibleRegion visible_region() const;
  [[nodiscard]] PickRay probe(Vec2 pixel, float slack_pixels) const;

  /// Nothing if it is behind the eye.
  [[nodiscard]] std::optional<Vec2> pixel_of(Vec3 point) const;
  [[nodiscard]] float pixel_size_at(Vec3 point) const;

  /// Under a pixel, and as far from the eye as `anchor` is.
  [[nodiscard]] Vec3 point_at(Vec2 pixel, Vec3 anchor) const;

  void frame_all();
  void pan(Vec2 pixels);

  /// Keeps what is under the pixel in its place.
  void zoom(float factor, Vec2 pixel);
  void orbit(Vec2 degrees);

  /// Turns about the eye.
  void look_around(Vec2 degrees);

  /// Right, forward and up, in spans.
  void fly(Vec3 spans);
};

}  // namespace biotope
