#pragma once

#include <glm/mat4x4.hpp>

#include "render/camera.hpp"

namespace biotope {

struct Quality {
  /// Multisampling, ambient occlusion, soft shadows, fine terrain and the costly looks. Too slow
  /// without a GPU.
  bool full = true;
  int supersampling = 1;

  [[nodiscard]] int shadow_map_side(Display::Space space) const {
    return full && space == Display::Space::kOutdoors ? 4096 : 1024;
  }
  bool operator==(const Quality&) const = default;
};

/// The camera and the light, laid out as in shaders/view.glsl.
struct alignas(16) View {
  glm::mat4 to_camera;
  glm::mat4 to_sun{1};
  Vec3 eye;
  float near;
  Vec3 light{0, 0, 1};
  float shadow_warp = 1;
  Vec2 lens;
  Vec2 resolution;
  float pixel;
  float supersampling;
  float haze_start = 0;
  float haze_rate = 0;
  float shadow_texel = 0;
  float ball_scale;
  int32_t space;
  uint32_t casting = 0;
  uint32_t full_quality;
  uint32_t glows;
  uint32_t has_shadows = 0;
  float focus;
  alignas(16) Vec3 background;

  View(const Camera& camera, const Look& look, const Quality& quality);

 private:
  void light_from_over_the_shoulder(const Camera& camera, const Look& look);
  void light_by_the_sun(const Camera& camera, const Look& look);
  void fit_shadow_map(const Camera& camera, const Quality& quality);
};

}  // namespace biotope
