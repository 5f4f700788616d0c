#pragma once

#include <optional>
#include <vector>

#include "biotope/image.hpp"
#include "render/layers.hpp"
#include "render/post_processor.hpp"
#include "render/surface.hpp"

namespace biotope {

/// What is in a target, scaled to fit `size` between black bars if that is not its own.
Image read_image(const gl::Target& target, glm::ivec2 size);

/// Lifts the camera until its eye is above any terrain.
void keep_above_ground(Camera& camera, const InstanceBuffer& instance_buffer);

/// Draws instance buffers into a picture of its own.
class Renderer {
 public:
  Renderer();

  /// Trails of earlier frames are kept only if they should `linger`.
  void draw(const InstanceBuffer& instance_buffer, const Camera& camera, const Look& look,
            const Quality& quality, bool linger = true);

  [[nodiscard]] const gl::Target& picture() const { return picture_; }

  /// The nearest solid point under a pixel of the last picture, which was in 3D.
  [[nodiscard]] std::optional<Vec3> point_at(const Camera& camera, Vec2 pixel) const;

 private:
  void fit_targets(const Camera& camera, const Quality& quality);
  void set_view(const View& view);
  void cast_shadows(const InstanceBuffer& instance_buffer, View view, int side);
  void draw_in_depth(const InstanceBuffer& instance_buffer, const View& view, float smoothing,
                     const gl::Target& target);

  LayerDrawer layers_;
  PostProcessor post_processor_;
  std::optional<SurfaceRenderer> surface_;
  gl::Object view_block_ = gl::make_buffer();
  gl::Target shadows_;
  gl::Target multisampled_;  ///< Empty unless it is used.
  gl::Target scene_;
  gl::Target picture_;
  float near_ = 0;
  float base_ = 0;
};

}  // namespace biotope
