#include "sim/ecosystem/editor.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/ecosystem/cells.hpp"
#include "sim/view/shapes.hpp"

namespace biotope::ecosystem {
namespace {

std::optional<Index> cell_at(const Grid& grid, Vec2 point) {
  const Vec3 extent = Hexagon::extent(grid.width, grid.height);
  if (!(point.x >= 0 && point.y >= 0 && point.x <= extent.x && point.y <= extent.y)) return {};
  const Hexagon hexagon = Hexagon::at(point);
  const auto column = static_cast<Index>(hexagon.column);
  const auto row = static_cast<Index>(hexagon.row);
  if (column >= grid.width || row >= grid.height) return {};
  return row * grid.width + column;
}

/// The rows of the grid that a stroke touches, brought to the host.
struct BrushStroke {
  Index first = 0;
  TableData rows;
  std::vector<Index> inside;  ///< Counted from `first`.

  BrushStroke(const Grid& grid, const Table& table, Vec2 centre, float radius) {
    const auto row_at = [&](float y) {
      return static_cast<Index>(
          std::clamp(y / Hexagon::kRowPitch, 0.0F, static_cast<float>(grid.height - 1)));
    };
    const Index bottom = row_at(centre.y - radius - 1);
    const Index top = row_at(centre.y + radius + 1);
    first = bottom * grid.width;
    rows = table.download(first, (top - bottom + 1) * grid.width);
    const std::optional<Index> pointed_at = cell_at(grid, centre);
    for (Index cell = first; cell < first + rows.rows; ++cell) {
      const Hexagon hexagon{static_cast<int>(cell % grid.width),
                            static_cast<int>(cell / grid.width)};
      const Vec2 offset = hexagon.centre() - centre;
      if (offset.x * offset.x + offset.y * offset.y <= radius * radius || cell == pointed_at) {
        inside.push_back(cell - first);
      }
    }
  }
};

/// Takes `amount`, which they must have, from these cells' fertilizer as evenly as it goes.
void draw_on(const Cells& cells, const std::vector<Index>& inside, uint64_t amount) {
  std::vector<Index> poorest_first = inside;
  std::ranges::stable_sort(poorest_first, {}, [&](Index cell) { return cells.fertilizer[cell]; });
  uint64_t sharing = poorest_first.size();
  for (const Index cell : poorest_first) {
    const uint64_t part = std::min(cells.fertilizer[cell], amount / sharing--);
    cells.fertilizer[cell] -= part;
    amount -= part;
  }
}

std::optional<std::string> raise_agents(const Editor& editor, const Edit& edit,
                                        const BrushStroke& stroke, const Cells& cells,
                                        uint32_t code) {
  const Species& species = editor.settings.species[code - 1];
  const uint32_t least = editor.settings.rules.minimum_mass[code];
  const uint32_t usual = std::max(least, species.start_mass / 2);
  uint64_t available = 0;
  std::vector<Index> vacant;
  for (const Index cell : stroke.inside) {
    available += cells.fertilizer[cell];
    if (cells.species[cell] == 0) vacant.push_back(cell);
  }
  if (vacant.empty()) return {};
  if (available < least) {
    return fmt::format("one {} takes {} fertilizer and the brush covers {}; make it larger",
                       species.name, least, available);
  }
  uint64_t used = 0;
  for (uint32_t k = 0; k < edit.amount && !vacant.empty() && available - used >= least; ++k) {
    Random random(editor.seed, editor.step, edit.serial << 20 | k, kBrushStream);
    std::swap(vacant[random.below(static_cast<Index>(vacant.size()))], vacant.back());
    const auto mass = static_cast<uint32_t>(std::min<uint64_t>(usual, available - used));
    cells.put(editor.settings, vacant.back(), code, mass, random.below(kDirections));
    cells.randomise_brain(editor.settings, vacant.back(), random);
    vacant.pop_back();
    used += mass;
  }
  draw_on(cells, stroke.inside, used);
  return {};
}

}  // namespace

std::vector<Brush> Editor::brushes(const Settings& settings) {
  std::vector<Brush> brushes;
  for (const uint32_t code : settings.codes_by_mass()) {
    const Species& species = settings.species[code - 1];
    brushes.push_back({species.name, "Made from the fertilizer under the brush", species.colour});
  }
  brushes.push_back({"fertilizer", "Made from the agents under the brush", rgb(kFertilizerColour)});
  return brushes;
}

std::optional<std::string> Editor::apply(const Edit& edit, Index cell) const {
  const Grid& grid = settings.grid;
  if (edit.kind == Edit::Kind::kMove) return {};
  if (edit.kind == Edit::Kind::kRemove) {
    if (cell >= grid.cells()) return {};
    TableData row = table.download(cell, 1);
    Cells(row, settings).kill(0);
    table.upload(row, cell);
    return {};
  }

  if (!std::isfinite(edit.at.x + edit.at.y + edit.radius) || edit.radius < 0) return {};
  BrushStroke stroke(grid, table, edit.at, edit.radius);
  const Cells cells(stroke.rows, settings);
  std::optional<std::string> notice;
  if (edit.kind == Edit::Kind::kBrush && edit.brush < settings.species.size()) {
    notice = raise_agents(*this, edit, stroke, cells, settings.codes_by_mass()[edit.brush]);
  } else {
    for (const Index inside : stroke.inside) cells.kill(inside);
  }
  table.upload(stroke.rows, stroke.first);
  return notice;
}

}  // namespace biotope::ecosystem
