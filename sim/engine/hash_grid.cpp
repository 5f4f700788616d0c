#include "sim/engine/hash_grid.hpp"

#include <algorithm>
#include <bit>

namespace biotope {
namespace {

/// Cell numbers stay exact in float32.
constexpr int kMostCells = 1 << 22;

HashAxis axis_over(const Extent& extent) {
  if (extent.kind == Extent::Kind::kFlat) return {};
  if (extent.kind == Extent::Kind::kUnbounded) {
    return {extent.cell, 1 / extent.cell, -kMostCells, kMostCells, false};
  }
  const float cells = std::clamp(std::floor(extent.length / extent.cell), 1.0F, float{kMostCells});
  return {extent.length / cells, cells / extent.length, 0, static_cast<int>(cells) - 1,
          extent.kind == Extent::Kind::kPeriodic};
}

double cells_along(const HashAxis& axis) { return axis.highest - axis.lowest + 1; }

}  // namespace

HashGrid HashGrid::over(const std::array<Extent, 3>& extents, size_t most_buckets) {
  HashGrid grid{axis_over(extents[0]), axis_over(extents[1]), axis_over(extents[2])};
  most_buckets = std::clamp<size_t>(most_buckets, 64, size_t{1} << 27);
  const double cells = cells_along(grid.x) * cells_along(grid.y) * cells_along(grid.z);
  const bool from_zero = grid.x.lowest == 0 && grid.y.lowest == 0 && grid.z.lowest == 0;
  if (from_zero && cells <= static_cast<double>(most_buckets)) {
    grid.stride_y = static_cast<uint32_t>(cells_along(grid.x));
    grid.stride_z = grid.stride_y * static_cast<uint32_t>(cells_along(grid.y));
    grid.buckets = static_cast<uint32_t>(cells);
    return grid;
  }
  // Strides at these irrational fractions of the table spread any compact cloud's rows evenly over
  // it: the golden ratio in a plane, powers of the plastic number in space.
  grid.buckets = static_cast<uint32_t>(std::bit_floor(most_buckets));
  grid.fold_mask = grid.buckets - 1;
  const bool planar = extents[2].kind == Extent::Kind::kFlat;
  grid.stride_y = static_cast<uint32_t>(grid.buckets * (planar ? 0.6180339887 : 0.7548776662)) | 1U;
  grid.stride_z = static_cast<uint32_t>(grid.buckets * 0.5698402910) | 1U;
  return grid;
}

}  // namespace biotope
