// Scent on the ground: a grid that creatures mark and smell, and on which it diffuses and fades.
#pragma once

#include "sim/foragers/bodies.hpp"

namespace biotope::foragers {

struct ScentView {
  int side = 0;
  float per_cell = 0;
  float* level = nullptr;
  float* diffused = nullptr;
  uint32_t* marks = nullptr;  ///< Of this step. They are counted, so their order cannot show.

  [[nodiscard]] BIOTOPE_HD Index cells() const { return static_cast<Index>(side * side); }

  /// Beyond an edge is the cell inside it, so no scent leaves the map.
  [[nodiscard]] BIOTOPE_HD Index cell(int column, int row) const {
    return static_cast<Index>(clamped(row, 0, side - 1) * side + clamped(column, 0, side - 1));
  }

  [[nodiscard]] BIOTOPE_HD int line_of(float position) const {
    return static_cast<int>(position * per_cell);
  }

  /// Smoothly from the middle of one cell to the next.
  [[nodiscard]] BIOTOPE_HD float at(Vec2 point) const {
    const Vec2 place = point * per_cell - 0.5F;
    const Vec2 share = place - Vec2(floorf(place.x), floorf(place.y));
    const auto column = static_cast<int>(floorf(place.x));
    const auto row = static_cast<int>(floorf(place.y));
    const auto across = [&](int in_row) {
      return level[cell(column, in_row)] * (1 - share.x) +
             level[cell(column + 1, in_row)] * share.x;
    };
    return across(row) * (1 - share.y) + across(row + 1) * share.y;
  }

  /// From 0 to 1.
  BIOTOPE_HD static float intensity(float amount) { return amount / (amount + 10); }
};

class Scent {
 public:
  static constexpr size_t kCellBytes = 16;

  Scent(Device& device, const Snapshot& start, const Settings& settings)
      : table(device, checked_table(start, "scent", settings.scent.side * settings.scent.side)),
        view{static_cast<int>(settings.scent.side),
             static_cast<float>(settings.scent.side) / settings.land.width,
             table.column<float>("level"), table.add_working<float>("diffused").data,
             table.add_working<uint32_t>("marks").data} {
    check_range(start.table("scent"), {"level"}, 0, 1e30);
  }

  Table table;
  ScentView view;
};

struct MarkGround {
  ScentView scent;
  const uint8_t* vacant;
  Bodies bodies;
  float below;

  BIOTOPE_HD void operator()(Index slot) const {
    if (vacant[slot] != 0 || bodies.hunger[slot] >= below) return;
    const Vec2 at = bodies.position.at(slot);
    atomic_add(scent.marks + scent.cell(scent.line_of(at.x), scent.line_of(at.y)), 1);
  }
};

struct DiffuseScent {
  ScentView scent;
  ScentSettings settings;

  BIOTOPE_HD void operator()(Index cell) const {
    const int row = static_cast<int>(cell) / scent.side;
    const int column = static_cast<int>(cell) - row * scent.side;
    const float* level = scent.level;
    const float around = (level[scent.cell(column - 1, row)] + level[scent.cell(column + 1, row)]) +
                         (level[scent.cell(column, row - 1)] + level[scent.cell(column, row + 1)]);
    scent.diffused[cell] =
        (level[cell] * (1 - 4 * settings.spread) + around * settings.spread) * (1 - settings.fade);
  }
};

struct AddMarks {
  /// Less is no scent at all. It would otherwise fade into subnormal numbers, which are slow.
  static constexpr float kFaintest = 1e-9F;

  ScentView scent;

  BIOTOPE_HD void operator()(size_t cell) const {
    const float level =
        scent.diffused[cell] + static_cast<float>(static_cast<int32_t>(scent.marks[cell]));
    scent.level[cell] = level < kFaintest ? 0 : level;
    scent.marks[cell] = 0;
  }
};

/// Three inputs: the direction in which it grows, and its intensity. A nose saturates, so the
/// stronger the scent, the fainter the direction.
struct Smell {
  ScentView scent;
  Pairs position;
  Pairs inputs;
  float gain;  ///< 0 for creatures that cannot smell.

  BIOTOPE_HD void operator()(Index slot) const {
    const int column = scent.line_of(position[0][slot]);
    const int row = scent.line_of(position[1][slot]);
    const auto level = [&](int right, int up) {
      return scent.level[scent.cell(column + right, row + up)];
    };
    const float intensity = ScentView::intensity(level(0, 0));
    const Vec2 uphill = direction({level(1, 0) - level(-1, 0), level(0, 1) - level(0, -1)});
    inputs.put(slot, gain * (1 - intensity) * uphill);
    inputs[2][slot] = gain * intensity;
  }
};

}  // namespace biotope::foragers
