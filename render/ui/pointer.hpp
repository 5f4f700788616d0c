#pragma once

#include "render/renderer.hpp"
#include "render/ui/panels.hpp"

namespace biotope::ui {

/// What the mouse and the flight keys do to the camera and the world.
class Pointer {
 public:
  /// `renderer` still holds the last picture.
  void update(Desk& desk, const Window::Input& input, const Area& picture,
              const Renderer& renderer);

 private:
  bool fly(Desk& desk, const Window::Input& input) const;
  void drag_camera(Desk& desk, bool flying, Vec2 moved) const;
  void move_selection(Desk& desk, Vec2 pixel) const;
  void dab(Desk& desk, Vec2 pixel, const Renderer& renderer, bool pressed);

  int button_ = -1;  ///< The one that went down over the picture, while it is held.
  bool dragged_ = false;
  float pixels_per_unit_ = 1;
  double dabbed_at_ = 0;
};

/// Draws a ring round the selection.
void mark_selection(const Desk& desk, const Area& picture);

}  // namespace biotope::ui
