#include "sim/view/canvas.hpp"

#include <algorithm>

#include <glm/common.hpp>

namespace biotope {
namespace {

/// OpenGL never asks for more when part of a buffer is bound.
constexpr size_t kLayerAlignment = 256;

/// What every OpenGL 4.5 driver can hold.
constexpr uint32_t kWidestTexture = 16384;

std::string name_of(const Table* table) { return table == nullptr ? "" : table->name(); }

/// The cells in sight and a margin, in blocks that leave a few samples for each pixel.
Patch patch_in_sight(const HexField& field, const VisibleRegion& visible_region) {
  const glm::uvec2 cells(field.columns, field.rows);
  const auto fits = [&](glm::uvec2 samples) {
    return uint64_t{samples.x} * samples.y <= uint64_t{3} * visible_region.pixels &&
           std::max(samples.x, samples.y) <= kWidestTexture;
  };
  if (fits(cells)) return {cells, {}, cells};

  const Vec2 pitch(1, Hexagon::kRowPitch);
  const Vec2 margin = 0.1F * (visible_region.high - visible_region.low) + 2.0F;
  const auto cell_at = [&](Vec2 point) {
    return glm::uvec2(glm::clamp(point / pitch, Vec2(0), Vec2(cells - 1U)));
  };
  const glm::uvec2 low = cell_at(visible_region.low - margin);
  const glm::uvec2 high = cell_at(visible_region.high + margin);
  for (Index block = 1;; block *= 2) {
    const glm::uvec2 samples = high / block - low / block + 1U;
    if (fits(samples)) return {cells, low / block * block, samples, block};
  }
}

/// Leaves out rare extremes, and rounds outward so that the legend reads well and seldom moves.
std::pair<float, float> range_of(const ColumnStatistics& spread) {
  if (spread.count == 0) return {0, 1};
  const double mean = spread.sum / spread.count;
  const double deviation = std::sqrt(std::max(spread.squares / spread.count - mean * mean, 0.0));
  const double low = std::max<double>(spread.least, mean - 2.5 * deviation);
  const double high = std::min<double>(spread.most, mean + 2.5 * deviation);
  if (!(high - low > 1e-5 * std::abs(mean))) {
    return {static_cast<float>(std::min(mean, 0.0)), static_cast<float>(mean > 0 ? mean : 1)};
  }
  const double unit = std::pow(10, std::floor(std::log10((high - low) / 3)));
  return {static_cast<float>(std::floor(low / unit) * unit),
          static_cast<float>(std::ceil(high / unit) * unit)};
}

}  // namespace

Canvas::Canvas(Device& device, TableQueries& queries, std::span<std::byte> memory, const Look& look,
               Colours colours, const VisibleRegion& visible_region)
    : device_(device),
      queries_(queries),
      memory_(memory),
      look_(look),
      colours_(std::move(colours)),
      visible_region_(visible_region) {}

void Canvas::explain(Legend legend) {
  if (!tint_) drawing_.legend = std::move(legend);
}

void Canvas::add(Shape shape, Material material, Index count, std::span<const std::byte> bytes) {
  if (count == 0) return;
  DrawCommand* command = claim(shape, {{nullptr, count}, material}, bytes.size() / count);
  if (command == nullptr) return;
  const DrawCommand all{vertices_of(shape), count};
  device_.upload(command, &all, sizeof all);
  device_.upload(command + 1, bytes.data(), bytes.size());
}

void Canvas::add_frame(Vec3 low, Vec3 high) {
  add<Box>({{(low + high) / 2.0F, (high - low) / 2.0F, 0, 0, rgb(0x8FA3BF, 70)}},
           Material::kOutline);
}

std::byte* Canvas::claim(Layer layer, size_t bytes) {
  if (layer.capacity == 0) return nullptr;
  layer.offset = drawing_.bytes;
  drawing_.bytes += round_up(bytes, kLayerAlignment);
  drawing_.layers.push_back(std::move(layer));
  if (drawing_.bytes > memory_.size()) return nullptr;
  return memory_.data() + drawing_.layers.back().offset;
}

DrawCommand* Canvas::claim(Shape shape, const Batch& batch, size_t instance_bytes) {
  const Rows& rows = batch.rows;
  return reinterpret_cast<DrawCommand*>(
      claim({shape, batch.material, 0, rows.count, name_of(rows.table)},
            sizeof(DrawCommand) + rows.count * instance_bytes));
}

Ground* Canvas::claim(const HeightField& field) {
  const glm::uvec2 samples(field.columns, field.rows);
  const Layer layer{.shape = Shape::kTerrain,
                    .capacity = samples.x * samples.y,
                    .patch = {samples, {}, samples},
                    .low = field.low,
                    .high = field.high};
  return reinterpret_cast<Ground*>(claim(layer, layer.capacity * sizeof(Ground)));
}

Colour* Canvas::claim(const HexField& field) {
  const Patch patch = patch_in_sight(field, visible_region_);
  const Layer layer{.shape = Shape::kHexagons,
                    .capacity = patch.samples.x * patch.samples.y,
                    .table = name_of(field.table),
                    .patch = patch};
  return reinterpret_cast<Colour*>(claim(layer, layer.capacity * sizeof(Colour)));
}

Tint Canvas::tint(const Rows& rows) {
  if (rows.table == nullptr || colours_.column.empty()) return {};
  const auto quantity = find_quantity(*rows.table, colours_.column);
  if (!quantity) return {};
  if (!tint_) tint_ = choose_tint(rows, *quantity);
  tint_->reading = quantity->reading;
  return *tint_;
}

Tint Canvas::choose_tint(const Rows& rows, const Quantity& quantity) {
  Legend& legend = drawing_.legend = {quantity.name};
  if (quantity.is_id) return {Tint::Kind::kIds};
  for (uint32_t code = 0; code < quantity.labels.size(); ++code) {
    legend.swatches.push_back({quantity.labels[code], palette(code)});
  }
  if (!quantity.labels.empty()) return {Tint::Kind::kPalette};

  if (look_.range.empty()) {
    std::tie(legend.low, legend.high) = range_of(queries_.spread(rows, quantity.reading));
  } else {
    legend.low = static_cast<float>(look_.range[0]);
    legend.high = static_cast<float>(look_.range[1]);
  }
  const bool has_both_signs = legend.low < 0 && legend.high > 0;
  switch (look_.map) {
    case Look::Map::kAuto: legend.ramp = has_both_signs ? Ramp::kDiverging : Ramp::kViridis; break;
    case Look::Map::kViridis: legend.ramp = Ramp::kViridis; break;
    case Look::Map::kMagma: legend.ramp = Ramp::kMagma; break;
    case Look::Map::kDiverging: legend.ramp = Ramp::kDiverging; break;
  }
  if (legend.ramp == Ramp::kDiverging && has_both_signs && look_.range.empty()) {
    legend.high = std::max(legend.high, -legend.low);
    legend.low = -legend.high;
  }
  return {Tint::Kind::kRamp, *legend.ramp, {}, legend.low, legend.high - legend.low};
}

}  // namespace biotope
