// The parts of the window. Each is called once a frame.
#pragma once

#include <vector>

#include "render/ui/desk.hpp"
#include "render/window.hpp"

namespace biotope::ui {

/// In the window's units, from its top left corner.
struct Area {
  Vec2 low{};
  Vec2 size{};
};

/// The bars along the top and bottom, and the side panel. Returns what is left for the picture.
Area show_frame_panels(Desk& desk, Vec2 window);

/// The contents of the bar along the top.
void show_toolbar(Desk& desk);

// The side panel's pages.
void show_plots(Desk& desk);
void show_world_controls(Desk& desk);
void show_look_controls(Desk& desk);
void show_speed(Desk& desk);

// These float over the picture.
void show_tool_options(Desk& desk, const Area& picture);
void show_inspector(Desk& desk, const Area& picture);
void show_toasts(Desk& desk, const Area& picture);
void show_confirmation(Desk& desk, Vec2 window);
void show_help(Desk& desk, Vec2 window);

void obey_keys(Desk& desk, const std::vector<KeyPress>& presses);

}  // namespace biotope::ui
