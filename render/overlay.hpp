#pragma once

#include <bit>

#include <imgui.h>

#include "render/captions.hpp"
#include "render/gl.hpp"

namespace biotope {

/// For a draw list's images.
inline ImTextureID texture_id(GLuint texture) {
  return std::bit_cast<ImTextureID>(uint64_t{texture});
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

  void draw_captions(const Captions& captions, const gl::Target& picture);

  /// The same, outside any frame of Dear ImGui's.
  void caption(const Captions& captions, const gl::Target& picture);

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
