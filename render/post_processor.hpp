#pragma once

#include <array>
#include <vector>

#include "render/gl.hpp"
#include "render/view.hpp"

namespace biotope {

/// From the light of a scene to its pixels: occlusion, trails, depth of field, bloom and tone
/// mapping.
class PostProcessor {
 public:
  struct Options {
    float exposure = 1;
    float bloom = 0;
    float trails = 0;
    float aperture = 0;
    bool lingers = true;  ///< False to forget the earlier frames.
    bool occludes = false;
    bool smooths_edges = false;
  };

  /// Fills `picture`. The View block must be bound.
  void composite(const gl::Target& scene, const Options& options, const gl::Target& picture);

 private:
  GLuint shade_and_trail(const gl::Target& scene, const Options& options);
  GLuint defocus(GLuint light, const gl::Target& scene, float aperture);
  GLuint bloom(GLuint light, glm::ivec2 size);

  gl::Object composite_ = gl::make_program("screen.vert", "composite.frag");
  gl::Object blur_ = gl::make_program("screen.vert", "bloom.frag");
  gl::Object present_ = gl::make_program("screen.vert", "present.frag");
  gl::Object depth_of_field_;  ///< Compiled when it is first used.
  gl::Object no_vertices_ = gl::make_vertex_array();
  std::array<gl::Target, 2> composited_;  ///< The last frame, and the one before.
  gl::Target defocused_;
  std::vector<gl::Target> pyramid_;
};

}  // namespace biotope
