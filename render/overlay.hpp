#pragma once

#include <imgui.h>

#include "render/gl.hpp"
#include "sim/view/canvas.hpp"

namespace biotope {

inline ImU32 packed(Colour colour) {
  return IM_COL32(colour.red, colour.green, colour.blue, colour.opacity);
}

/// Dear ImGui's context and font, and the drawing of its lists. Only one may live at a time.
class Overlay {
 public:
  /// Text is `scale` times its usual size, in pixels of the target.
  explicit Overlay(float scale);
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;
  ~Overlay();

  /// Call between frames.
  void set_scale(float scale);
  [[nodiscard]] float scale() const { return scale_; }

  /// Says what colours mean, in the bottom left corner of a picture that has room for it.
  void draw_legend(const Legend& legend, const gl::Target& picture);

  /// The same, outside any frame of Dear ImGui's.
  void caption(const Legend& legend, const gl::Target& picture);

  /// Into the bound target.
  void draw(const ImDrawData& data);

 private:
  void draw(const ImDrawList& list, Vec2 size, Vec2 pixels);

  ImGuiContext* context_;
  float scale_ = 0;
  gl::Object program_ = gl::make_program("overlay.vert", "overlay.frag");
  gl::Object array_ = gl::make_vertex_array();
  gl::Object vertices_ = gl::make_buffer();
  gl::Object indices_ = gl::make_buffer();
  gl::Object glyphs_;
};

}  // namespace biotope
