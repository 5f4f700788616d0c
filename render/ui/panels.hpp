// The parts of the window. Each is called once a frame.
#pragma once

#include <vector>

#include "render/ui/viewer_state.hpp"
#include "render/window.hpp"

namespace biotope::ui {

/// In the window's units, from its top left corner.
struct Area {
  Vec2 low{};
  Vec2 size{};
};

/// The bars along the top and bottom, and the side panel. Returns what is left for the picture.
Area show_frame_panels(ViewerState& state, Vec2 window);

/// The contents of the bar along the top.
void show_toolbar(ViewerState& state);

// The side panel's pages.
void show_plots(ViewerState& state);
void show_world_controls(ViewerState& state);
void show_look_controls(ViewerState& state);
void show_speed(ViewerState& state);

// These float over the picture.
void show_tool_options(ViewerState& state, const Area& picture);
void show_inspector(ViewerState& state, const Area& picture);
void show_toasts(ViewerState& state, const Area& picture);
void show_confirmation(ViewerState& state, Vec2 window);
void show_help(ViewerState& state, Vec2 window);

void obey_keys(ViewerState& state, const std::vector<KeyPress>& presses);

}  // namespace biotope::ui
