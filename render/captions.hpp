// What is written over a picture: its legend, title, clock, scale bar and plot.
#pragma once

#include <imgui.h>

#include "render/camera.hpp"
#include "render/history.hpp"

namespace biotope {

inline ImU32 packed(Colour colour) {
  return IM_COL32(colour.red, colour.green, colour.blue, colour.opacity);
}

/// A title's size over that of other text. The font atlas's last font has it.
inline constexpr float kTitleScale = 1.6F;

struct Captions {
  const Look& look;
  const Legend& legend;
  const Camera& camera;
  const Display& display;
  const History& history;
  uint64_t step;
  double time;
};

/// What `look.plot` names: one of the world's charts over time, in any letter case, or else a
/// metric.
Chart chart_named(const std::string& name, const Display& display);

/// Throws an InputError unless it is empty, or one of those.
void check_plot(const std::string& name, const Display& display, const Metrics& metrics);

/// `size` is the picture's, in the list's units. One too small to have room is left bare.
void add_captions(ImDrawList& list, const Captions& captions, Vec2 size);

}  // namespace biotope
