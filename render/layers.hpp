#pragma once

#include <array>
#include <map>
#include <string>
#include <tuple>

#include "render/instance_buffer.hpp"
#include "render/view.hpp"

namespace biotope {

/// Draws each kind of layer with one call. The target, the depth test and the View block are the
/// caller's to set.
class LayerDrawer {
 public:
  LayerDrawer();

  /// Chooses the programs that are compiled for this kind of view.
  void specialise(const View& view);

  /// `base` is the height of the world's underside.
  void draw(const InstanceBuffer& instance_buffer, const Layer& layer, const View& view,
            float base);

  /// The sky, or the dark, where nothing nearer has been drawn.
  void draw_background();

  /// Of balls: their colours unlit, and their depths, for `SurfaceRenderer`.
  void draw_unlit(const InstanceBuffer& instance_buffer, const Layer& layer);

 private:
  /// Compiled when first used: a world needs only a few.
  void use(const char* vertex, const char* fragment, const char* more_defines = "");

  void draw_instances(const InstanceBuffer& instance_buffer, const Layer& layer, const View& view);
  void submit(const InstanceBuffer& instance_buffer, const Layer& layer, GLenum primitive);
  void draw_terrain(const InstanceBuffer& instance_buffer, const Layer& layer, const View& view,
                    float base);
  void draw_hexagons(const InstanceBuffer& instance_buffer, const Layer& layer, const View& view);

  std::string defines_;
  std::map<std::tuple<std::string_view, std::string_view, std::string>, gl::Object> programs_;
  std::array<gl::Object, 5> instance_arrays_;  ///< By shape.
  gl::Object no_vertices_ = gl::make_vertex_array();
  gl::Object chosen_lines_ = gl::make_buffer();
  gl::Object cells_;
  glm::ivec2 cells_size_{};
};

}  // namespace biotope
