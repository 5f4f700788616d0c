#include "sim/agents/plane_hash.hpp"

namespace biotope {
namespace {

PlaneView grid_over(Index capacity, Vec2 size, float cells) {
  constexpr float kMostCells = 1 << 26;
  cells = clamped(cells, 1.0F, kMostCells);
  // In a thin strip, square cells of the mean area would be too many.
  const float cell = max(sqrtf(size.x * size.y / cells), max(size.x, size.y) / cells);
  const HashGrid grid = HashGrid::over(
      {{{Extent::Kind::kBounded, size.x, cell}, {Extent::Kind::kBounded, size.y, cell}, {}}},
      2 * static_cast<size_t>(kMostCells));
  return {grid.x, grid.y, grid.buckets, capacity, nullptr, {}, nullptr, {}};
}

}  // namespace

PlaneHash::PlaneHash(Device& device, Index capacity, Vec2 size, float cells)
    : view_(grid_over(capacity, size, cells)),
      coordinates_(device),
      items_(device),
      starts_(device, size_t{view_.buckets} + 1 + PlaneView::kStartsPadding),
      keys_(device, capacity),
      sorted_keys_(device, capacity),
      moved_(device, capacity),
      tallies_(device, starts_.size() + divide_up(view_.buckets + 1, Resorting::kGroup)),
      overflow_heads_(device),
      overflow_links_(device) {
  const size_t stride = round_up<size_t>(size_t{capacity} + Sites::kPadding, 32);
  float* coordinates = coordinates_.reserve(4 * stride);
  Index* items = items_.reserve(2 * stride);
  view_.starts = starts_.data();
  view_.sites = {coordinates, coordinates + stride, items};
  view_.moved = moved_.data();
  spare_ = {coordinates + 2 * stride, coordinates + 3 * stride, items + stride};
  spare_starts_ = tallies_.data();
}

void PlaneHash::add_overflow_lists(size_t moves) {
  // The count of links is where the absent items' head would be, so that a sort clears it too.
  Index* heads = overflow_heads_.reserve(size_t{view_.buckets} + 1);
  view_.overflow = {heads, overflow_links_.reserve(moves + 1), heads + view_.buckets};
}

}  // namespace biotope
