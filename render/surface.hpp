#pragma once

#include "render/layers.hpp"

namespace biotope {

/// Draws solid spheres as one smooth surface.
class SurfaceRenderer {
 public:
  static bool takes(const Layer& layer) {
    return layer.shape == Shape::kBall && layer.material == Material::kSolid;
  }

  /// Into `scene`, which is left bound. `reach` is the distance to smooth over.
  void draw(LayerDrawer& layers, const InstanceBuffer& instance_buffer, float reach,
            const gl::Target& scene);

 private:
  gl::Object blur_ = gl::make_program("screen.vert", "surface_blur.frag");
  gl::Object light_ = gl::make_program("screen.vert", "surface.frag");
  gl::Object no_vertices_ = gl::make_vertex_array();
  gl::Target spheres_;
  gl::Target half_blurred_;
};

}  // namespace biotope
