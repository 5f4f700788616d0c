#include "render/renderer.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "biotope/error.hpp"

namespace biotope {
namespace {

constexpr int kSamples = 4;

bool hides_what_is_behind(const Layer& layer) {
  return layer.material < Material::kTranslucent && layer.shape != Shape::kWedge;
}

gl::Target make_shadow_map(int side) {
  gl::Target map(glm::ivec2(side), GL_NONE, GL_DEPTH_COMPONENT32F);
  glTextureParameteri(map.depth, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glTextureParameteri(map.depth, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
  return map;
}

}  // namespace

Image read_image(const gl::Target& target, glm::ivec2 size) {
  const gl::Target upright(size, GL_RGBA8);
  upright.bind();
  glClear(GL_COLOR_BUFFER_BIT);
  const Vec2 ratio = Vec2(size) / Vec2(target.size);
  const glm::ivec2 bar((Vec2(size) - Vec2(target.size) * std::min(ratio.x, ratio.y)) / 2.0F);
  glBlitNamedFramebuffer(target.framebuffer, upright.framebuffer, 0, 0, target.size.x,
                         target.size.y, bar.x, size.y - bar.y, size.x - bar.x, bar.y,
                         GL_COLOR_BUFFER_BIT, size == target.size ? GL_NEAREST : GL_LINEAR);
  Image image{size.x, size.y, std::vector<uint8_t>(size_t{3} * size.x * size.y)};
  glReadPixels(0, 0, size.x, size.y, GL_RGB, GL_UNSIGNED_BYTE, image.bytes.data());
  gl::check("reading a picture");
  return image;
}

void keep_above_ground(Camera& camera, const InstanceBuffer& instance_buffer) {
  const auto ground = instance_buffer.ground_at(camera.eye());
  if (!ground || camera.flat()) return;
  camera.pose.target.z += std::max(*ground + 0.03F * camera.distance() - camera.eye().z, 0.0F);
}

Renderer::Renderer() : shadows_(make_shadow_map(1)) {
  glNamedBufferStorage(view_block_, sizeof(View), nullptr, GL_DYNAMIC_STORAGE_BIT);
}

void Renderer::draw(const InstanceBuffer& instance_buffer, const Camera& camera, const Look& look,
                    const Quality& quality, bool linger) {
  fit_targets(camera, quality);
  const View view(camera, look, quality);
  near_ = view.near;
  base_ = camera.low.z - 0.02F * glm::distance(camera.low, camera.high);
  glClearDepth(0);
  glDepthFunc(GL_GEQUAL);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  if (view.has_shadows != 0)
    cast_shadows(instance_buffer, view, quality.shadow_map_side(camera.space));

  set_view(view);
  glBindTextureUnit(0, shadows_.depth);
  const bool multisamples = multisampled_.size == scene_.size;
  const gl::Target& target = multisamples ? multisampled_ : scene_;
  target.bind();
  if (camera.flat()) {
    layers_.draw_background();
    for (const Layer& layer : instance_buffer.drawing().layers)
      layers_.draw(instance_buffer, layer, view, base_);
  } else {
    draw_in_depth(instance_buffer, view, quality.full ? look.surface : 0, target);
  }
  if (multisamples) {
    const glm::ivec2 size = scene_.size;
    glBlitNamedFramebuffer(multisampled_.framebuffer, scene_.framebuffer, 0, 0, size.x, size.y, 0,
                           0, size.x, size.y, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT,
                           GL_NEAREST);
  }

  post_processor_.composite(
      scene_,
      {.exposure = look.exposure,
       .bloom = look.bloom,
       .trails = look.trails,
       .aperture = quality.full && !camera.flat() && !look.glow ? look.depth_of_field : 0,
       .lingers = linger,
       .occludes = quality.full && camera.space == Display::Space::kVolume,
       .smooths_edges = !camera.flat() && !multisamples && quality.supersampling == 1},
      picture_);
  gl::check("drawing");
}

void Renderer::fit_targets(const Camera& camera, const Quality& quality) {
  const glm::ivec2 size(camera.size);
  const glm::ivec2 fine = size * quality.supersampling;
  if (const int most = gl::limit(GL_MAX_TEXTURE_SIZE); std::max(fine.x, fine.y) > most) {
    throw InputError(fmt::format(
        "{}x{} supersampled {} times is more than the {} pixels a side that this driver can draw",
        size.x, size.y, quality.supersampling, most));
  }
  if (picture_.size != size) picture_ = {size, GL_RGBA8};
  if (scene_.size != fine) scene_ = {fine, GL_RGBA16F, GL_DEPTH_COMPONENT32F};
  if (!quality.full || quality.supersampling > 1) {
    multisampled_ = {};
  } else if (multisampled_.size != fine) {
    multisampled_ = {fine, GL_RGBA16F, GL_DEPTH_COMPONENT32F, kSamples};
  }
}

void Renderer::set_view(const View& view) {
  layers_.specialise(view);
  glNamedBufferSubData(view_block_, 0, sizeof view, &view);
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, view_block_);
}

void Renderer::cast_shadows(const InstanceBuffer& instance_buffer, View view, int side) {
  if (shadows_.size.x != side) shadows_ = make_shadow_map(side);
  view.casting = 1;
  set_view(view);
  glBindTextureUnit(0, 0);
  shadows_.bind();
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  for (const Layer& layer : instance_buffer.drawing().layers) {
    if (hides_what_is_behind(layer)) layers_.draw(instance_buffer, layer, view, base_);
  }
}

void Renderer::draw_in_depth(const InstanceBuffer& instance_buffer, const View& view,
                             float smoothing, const gl::Target& target) {
  // A sphere's outline covers only some of a pixel's samples; the sky then fills the others.
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  const auto draw_where = [&](auto wanted) {
    for (const Layer& layer : instance_buffer.drawing().layers) {
      if (wanted(layer)) layers_.draw(instance_buffer, layer, view, base_);
    }
  };
  const auto is_blended = [](const Layer& layer) {
    return !hides_what_is_behind(layer) || layer.shape == Shape::kLine;
  };
  draw_where([&](const Layer& layer) {
    return !is_blended(layer) && !(smoothing > 0 && SurfaceRenderer::takes(layer));
  });
  if (smoothing > 0) {
    if (!surface_) surface_.emplace();
    surface_->draw(layers_, instance_buffer, smoothing, target);
  }
  layers_.draw_background();
  // Sticks would poke through a smooth surface.
  draw_where([&](const Layer& layer) {
    return is_blended(layer) && hides_what_is_behind(layer) && smoothing == 0;
  });
  glDepthMask(GL_FALSE);
  draw_where([](const Layer& layer) { return !hides_what_is_behind(layer); });
  glDepthMask(GL_TRUE);
  glDisable(GL_DEPTH_TEST);
}

std::optional<Vec3> Renderer::point_at(const Camera& camera, Vec2 pixel) const {
  const glm::ivec2 at(Vec2(pixel.x, camera.size.y - pixel.y) / camera.size * Vec2(scene_.size));
  if (at.x < 0 || at.y < 0 || at.x >= scene_.size.x || at.y >= scene_.size.y) return std::nullopt;
  float depth = 0;
  glBindFramebuffer(GL_READ_FRAMEBUFFER, scene_.framebuffer);
  glReadPixels(at.x, at.y, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
  if (depth <= 0) return std::nullopt;
  return camera.point_at(pixel, camera.eye() - near_ / depth * camera.axes()[2]);
}

}  // namespace biotope
