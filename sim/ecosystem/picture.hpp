#pragma once

#include "sim/ecosystem/state.hpp"
#include "sim/view/canvas.hpp"
#include "sim/view/display.hpp"

namespace biotope::ecosystem {

/// Pale ground that darkens with fertilizer, and agents that darken with mass.
struct DrawCell {
  static constexpr uint32_t kBare = 0xF1E9D6;
  static constexpr uint32_t kRich = 0x6B4A2B;

  Index width;
  const uint64_t* fertilizer;
  const uint8_t* species;
  const uint32_t* mass;
  bool shows_agents;
  float half_rich;  ///< The fertilizer that shows halfway between bare and rich.
  float full_grown[kCodes];
  Colour colours[kCodes];

  BIOTOPE_HD Colour operator()(Index column, Index row) const {
    const Index cell = row * width + column;
    const uint32_t code = species[cell];
    if (code == 0 || !shows_agents) {
      const auto amount = static_cast<float>(fertilizer[cell]);
      return mix(rgb(kBare), rgb(kRich), amount / (amount + half_rich));
    }
    const Colour young = mix(colours[code], rgb(0xFFFFFF), 0.4F);
    const Colour grown = mix(colours[code], rgb(0x000000), 0.2F);
    return mix(young, grown, static_cast<float>(mass[cell]) / full_grown[code]);
  }
};

/// Also gives the canvas its legend.
DrawCell cell_colours(const State& state, Canvas& canvas);

Display describe(const State& state);
Inspection inspect_cell(const State& state, Index row);

}  // namespace biotope::ecosystem
