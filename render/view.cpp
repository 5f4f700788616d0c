#include "render/view.hpp"

#include <algorithm>

#include <glm/gtc/color_space.hpp>
#include <glm/gtc/matrix_transform.hpp>

namespace biotope {
namespace {

Vec3 background_of(const Look& look) {
  if (!look.background) return Vec3(0.0035F, 0.005F, 0.011F) * (look.glow ? 0.04F : 1);
  const Colour colour = *look.background;
  return glm::convertSRGBToLinear(Vec3(colour.red, colour.green, colour.blue) / 255.0F);
}

}  // namespace

View::View(const Camera& camera, const Look& look, const Quality& quality)
    : to_camera(glm::transpose(camera.axes())),
      eye(camera.eye()),
      near(0.002F * camera.distance()),
      lens(camera.lens()),
      resolution(camera.size * static_cast<float>(quality.supersampling)),
      pixel(2 / (lens.y * resolution.y)),
      supersampling(static_cast<float>(quality.supersampling)),
      ball_scale(look.size),
      space(static_cast<int32_t>(camera.space)),
      full_quality(quality.full ? 1 : 0),
      glows(look.glow ? 1 : 0),
      focus(camera.distance()),
      background(background_of(look)) {
  if (camera.space == Display::Space::kVolume) light_from_over_the_shoulder(camera, look);
  if (camera.space == Display::Space::kOutdoors) light_by_the_sun(camera, look);
  const bool lit_volume = camera.space == Display::Space::kVolume && !look.glow;
  if (camera.space == Display::Space::kOutdoors || (lit_volume && quality.full && look.shadows))
    fit_shadow_map(camera, quality);
}

void View::light_from_over_the_shoulder(const Camera& camera, const Look& look) {
  light = camera.axes() * glm::normalize(Vec3(-0.45F, 0.65F, 0.62F));
  const float depth = std::min(glm::distance(camera.low, camera.high), 2 * camera.distance());
  haze_start = camera.distance() - 0.35F * depth;
  haze_rate = 5 * look.haze / depth;
}

void View::light_by_the_sun(const Camera& camera, const Look& look) {
  Camera sun = camera;
  sun.pose = {.azimuth = look.sun_azimuth, .elevation = look.sun_elevation};
  light = sun.axes()[2];

  const float whole = glm::distance(camera.low, camera.high);
  haze_start = 0.5F * camera.distance();
  haze_rate =
      0.5F * look.haze / std::max(std::min(whole, 12 * camera.distance()), 2 * camera.distance());
}

// The map is centred on the foreground, and reaches the world's farthest corner.
void View::fit_shadow_map(const Camera& camera, const Quality& quality) {
  has_shadows = 1;
  const Vec3 across =
      glm::normalize(glm::cross(std::abs(light.z) < 0.999F ? Vec3(0, 0, 1) : Vec3(1, 0, 0), light));
  const glm::mat3 axes(across, glm::cross(light, across), light);
  const float whole = glm::distance(camera.low, camera.high);
  const Vec3 middle = glm::clamp(glm::mix(camera.pose.target, eye, 0.25F), camera.low, camera.high);
  const float reach = glm::distance(middle, (camera.low + camera.high) / 2.0F) + 0.55F * whole;
  to_sun = glm::translate(glm::mat4(1), Vec3(0, 0, 0.5F)) *
           glm::scale(glm::mat4(1), Vec3(1, 1, 0.5F) / reach) * glm::mat4(glm::transpose(axes)) *
           glm::translate(glm::mat4(1), -middle);
  shadow_warp = std::clamp(0.6F * camera.distance() / reach, 0.01F, 10.0F);
  shadow_texel = 2 * reach / static_cast<float>(quality.shadow_map_side(camera.space));
}

}  // namespace biotope
