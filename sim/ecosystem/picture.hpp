#pragma once

#include "sim/ecosystem/state.hpp"
#include "sim/view/canvas.hpp"
#include "sim/view/display.hpp"

namespace biotope::ecosystem {

/// Dark ground that warms with fertilizer, and agents that brighten with mass.
struct DrawCell {
  static constexpr uint32_t kBare = 0x14110F;
  static constexpr uint32_t kRich = 0x6B4426;

  Index width;
  const uint64_t* fertilizer;
  const uint8_t* species;
  const uint8_t* heading;
  const uint32_t* mass;
  bool shows_agents;
  float half_rich;  ///< The fertilizer that shows halfway between bare and rich.
  float full_grown[kCodes];
  Colour colours[kCodes];
  Hexagon::Figure figures[kCodes];

  BIOTOPE_HD Colour operator()(Index column, Index row) const {
    const Index cell = row * width + column;
    const uint32_t code = species[cell];
    if (code == 0 || !shows_agents) {
      const auto amount = static_cast<float>(fertilizer[cell]);
      return mix(rgb(kBare), rgb(kRich), amount / (amount + half_rich));
    }
    // Plants are the backdrop, against which even a young animal must show.
    const float fading = figures[code] == Hexagon::Figure::kPlant ? 0.72F : 0.15F;
    const Colour young = mix(colours[code], rgb(kBare), fading);
    const float growth = static_cast<float>(mass[cell]) / full_grown[code];
    return Hexagon::showing(figures[code], heading[cell], mix(young, colours[code], growth));
  }
};

/// Also gives the canvas its legend.
DrawCell cell_colours(const State& state, Canvas& canvas);

Display describe(const State& state);
Inspection inspect_cell(const State& state, Index row);

}  // namespace biotope::ecosystem
