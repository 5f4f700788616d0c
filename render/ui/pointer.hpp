#pragma once

#include "render/renderer.hpp"
#include "render/ui/panels.hpp"

namespace biotope::ui {

/// What the mouse and the flight keys do to the camera and the world.
class Pointer {
 public:
  /// `renderer` still holds the last picture.
  void update(ViewerState& state, const Window::Input& input, const Area& picture,
              const Renderer& renderer);

 private:
  bool fly(ViewerState& state, const Window::Input& input) const;
  void drag_camera(ViewerState& state, bool flying, Vec2 moved) const;
  void move_selection(ViewerState& state, Vec2 pixel) const;
  void stroke(ViewerState& state, Vec2 pixel, const Renderer& renderer, bool pressed);

  int button_ = -1;  ///< The one that went down over the picture, while it is held.
  bool dragged_ = false;
  float pixels_per_unit_ = 1;
  double dabbed_at_ = 0;
};

/// Draws a ring round the selection.
void mark_selection(const ViewerState& state, const Area& picture);

}  // namespace biotope::ui
