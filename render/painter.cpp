#include "render/painter.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include "biotope/error.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

bool contains(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

template <class T>
T read(Device& device, const std::byte* array, size_t index) {
  T value;
  device.download(&value, array + index * sizeof(T), sizeof(T));
  return value;
}

}  // namespace

Painter::Painter(World& world)
    : world_(world), queries_(world.device().make_queries()), display_(world.display()) {}

std::vector<std::string> Painter::colourings() const {
  std::vector<std::string> names = display_.colourings;
  for (const Rows& rows : world_.shown_tables()) {
    for (const Quantity& quantity : quantities_of(*rows.table)) {
      if (!contains(names, quantity.name)) names.push_back(quantity.name);
    }
  }
  return names;
}

void Painter::check_colouring(const std::string& name) const {
  const std::vector<std::string> names = colourings();
  if (name.empty() || contains(names, name == "velocity" ? "speed" : name)) return;
  throw InputError(fmt::format("this world cannot be coloured by '{}'{} (it has {})", name,
                               suggestion(name, names), fmt::join(names, ", ")));
}

const Drawing& Painter::paint(GlBridge& bridge, const Look& look,
                              const VisibleRegion& visible_region) {
  Canvas::Colours colours{look.colour, ""};
  if (!contains(display_.colourings, look.colour)) {
    colours = {display_.colourings.empty() ? "" : display_.colourings.front(), look.colour};
  }
  memory_ = bridge.begin();
  Canvas canvas(world_.device(), *queries_, memory_, look, std::move(colours), visible_region);
  world_.draw(canvas);
  world_.device().wait();
  drawing_ = canvas.drawing();
  bridge.end(fits() ? drawing_.bytes : 0);
  return drawing_;
}

Hit Painter::pick(const Layer& layer, const PickRay& probe) const {
  if (layer.shape != Shape::kHexagons) {
    const auto* command = reinterpret_cast<const DrawCommand*>(memory_.data() + layer.offset);
    return queries_->pick(layer.shape, command, layer.capacity, probe);
  }
  const Hexagon cell = Hexagon::at(probe.origin);
  const glm::uvec2 at(cell.column, cell.row);
  if (at.x >= layer.patch.field.x || at.y >= layer.patch.field.y) return {};
  // Anything that stands on the cell wins.
  return {at.y * layer.patch.field.x + at.x, 1, HUGE_VALF};
}

std::optional<Subject> Painter::pick(const PickRay& probe, const std::string& table) const {
  Hit best;
  std::optional<Rows> rows;
  for (const Layer& layer : drawing_.layers) {
    const auto shown = rows_of(layer.table);
    if (!fits() || !shown || !can_be_picked(layer.material)) continue;
    if (!table.empty() && layer.table != table) continue;
    if (const Hit hit = pick(layer, probe); hit.found() && !best.beats(hit)) {
      best = hit;
      rows = shown;
    }
  }
  if (!rows) return std::nullopt;
  const ColumnReader ids = rows->occupancy().ids;
  if (ids.data == nullptr) return Subject{rows->table->name(), best.row};
  return Subject{rows->table->name(), with_type(ids.type, [&]<class Id>(Id) {
                   return static_cast<uint64_t>(read<Id>(world_.device(), ids.data, best.row));
                 })};
}

std::optional<Ball> Painter::shape_of(const std::string& table, Index row) const {
  Device& device = world_.device();
  std::optional<Ball> found;
  for (const Layer& layer : drawing_.layers) {
    if (!fits() || layer.table != table) continue;
    if (layer.shape == Shape::kHexagons) {
      const Index columns = layer.patch.field.x;
      const Hexagon cell{static_cast<int>(row % columns), static_cast<int>(row / columns)};
      return Ball{{cell.centre(), 0}, 0.5F};
    }
    if (row >= layer.capacity) continue;
    const std::byte* instances = memory_.data() + layer.offset + sizeof(DrawCommand);
    Ball ball;
    if (layer.shape == Shape::kBall) {
      ball = read<Ball>(device, instances, row);
    } else if (layer.shape == Shape::kBox) {
      const auto box = read<Box>(device, instances, row);
      ball = {box.centre, glm::length(box.half_size)};
    } else if (layer.shape == Shape::kWedge) {
      const auto wedge = read<Wedge>(device, instances, row);
      ball = {wedge.centre, wedge.radius};
    } else if (layer.shape == Shape::kCreature) {
      const auto creature = read<Creature>(device, instances, row);
      ball = {creature.centre, 1.2F * creature.radius};
    }
    if (ball.radius <= 0) continue;
    // A body counts for more than the cone that it senses with.
    if (can_be_picked(layer.material)) return ball;
    found = ball;
  }
  return found;
}

std::optional<Rows> Painter::rows_of(const std::string& table) const {
  for (const Rows& rows : world_.shown_tables()) {
    if (rows.table->name() == table) return rows;
  }
  return std::nullopt;
}

std::optional<Index> Painter::find(const Subject& subject) const {
  const auto rows = rows_of(subject.table);
  return rows ? queries_->find(*rows, subject.id) : std::nullopt;
}

}  // namespace biotope
