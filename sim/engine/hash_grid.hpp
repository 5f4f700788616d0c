// How a spatial hash cuts space into cells, and numbers them.
#pragma once

#include <array>

#include "sim/engine/portable.hpp"

namespace biotope {

/// The cells along one axis that a query covers. On a periodic axis they may pass either end.
struct CellRange {
  int first;
  int last;
  float centre;  ///< In cells.
  float slack;   ///< In cells: covers the rounding of positions and of cell edges.

  /// Whether it is all of a periodic axis, each cell near through either side.
  bool whole = false;

  [[nodiscard]] BIOTOPE_HD float size() const { return static_cast<float>(last - first + 1); }

  /// As far before the centre's cell as `last` is after it, unless `first` is further. Loops that
  /// start here keep a warp's lanes in step: all are at their middle, and longest, row at once.
  [[nodiscard]] BIOTOPE_HD int mirrored_first() const {
    return whole ? first : min(first, 2 * static_cast<int>(floorf(centre)) - last);
  }
};

/// Whatever lies beyond the lowest or highest cell counts as in that cell.
struct HashAxis {
  float cell = 1;
  float per_cell = 0;
  int lowest = 0;
  int highest = 0;
  bool periodic = false;

  bool operator==(const HashAxis&) const = default;

  [[nodiscard]] BIOTOPE_HD int cell_of(float position) const { return inside(position * per_cell); }

  [[nodiscard]] BIOTOPE_HD int wrap(int index) const {
    if (index < lowest) return index + highest + 1;
    return index > highest ? index - highest - 1 : index;
  }

  [[nodiscard]] BIOTOPE_HD CellRange around(float position, float reach) const {
    const float centre = position * per_cell;
    const auto cells = static_cast<float>(highest + 1);
    const float slack = 0x1p-21F * (fabsf(centre) + reach * per_cell + (periodic ? cells : 0));
    const float half = reach * per_cell + slack;
    if (!periodic) {
      return {inside(centre - half), inside(centre + half),
              clamped(centre, static_cast<float>(lowest), cells), slack};
    }
    const float first = floorf(centre - half);
    const float last = floorf(centre + half);
    if (last - first < cells)
      return {static_cast<int>(first), static_cast<int>(last), centre, slack};
    return {0, highest, 0, cells, true};
  }

  /// No point of the cell is nearer than this to the query's centre.
  [[nodiscard]] BIOTOPE_HD float gap(const CellRange& range, int index) const {
    const float ahead = static_cast<float>(index) - range.centre;
    return max(max(ahead, -1 - ahead) - range.slack, 0.0F) * cell;
  }

 private:
  /// Takes a NaN for the lowest cell, so that a broken state cannot index outside the table.
  [[nodiscard]] BIOTOPE_HD int inside(float cells) const {
    const auto low = static_cast<float>(lowest);
    const float held = min(cells > low ? cells : low, static_cast<float>(highest));
    const int toward_zero = static_cast<int>(held);
    return toward_zero - (static_cast<float>(toward_zero) > held ? 1 : 0);
  }
};

/// What a grid has to cover along one axis.
struct Extent {
  enum class Kind : uint8_t { kFlat, kBounded, kPeriodic, kUnbounded };

  Kind kind = Kind::kFlat;
  float length = 0;  ///< From 0, if bounded or periodic.
  float cell = 1;    ///< Cells are at least this long.
};

/// Each cell has its own bucket if there are few enough. If not, the cells are folded onto a table
/// of fixed size, so that memory follows the items and never the empty volume.
struct HashGrid {
  HashAxis x;
  HashAxis y;
  HashAxis z;
  uint32_t stride_y = 0;
  uint32_t stride_z = 0;
  uint32_t fold_mask = ~0U;
  uint32_t first_bucket = 0;
  uint32_t buckets = 1;

  bool operator==(const HashGrid&) const = default;

  /// A grid with at most `most_buckets` buckets; a few for each item is right.
  static HashGrid over(const std::array<Extent, 3>& extents, size_t most_buckets);

  [[nodiscard]] BIOTOPE_HD bool folded() const { return fold_mask != ~0U; }

  [[nodiscard]] BIOTOPE_HD uint32_t bucket(int cell_x, int cell_y, int cell_z) const {
    const uint32_t line = static_cast<uint32_t>(cell_x) + static_cast<uint32_t>(cell_y) * stride_y +
                          static_cast<uint32_t>(cell_z) * stride_z;
    return first_bucket + (line & fold_mask);
  }

  [[nodiscard]] BIOTOPE_HD uint32_t bucket(Vec3 position) const {
    return bucket(x.cell_of(position.x), y.cell_of(position.y), z.cell_of(position.z));
  }

  [[nodiscard]] BIOTOPE_HD bool in_run(Vec3 position, int first_x, int run, int cell_y,
                                       int cell_z) const {
    const auto along = static_cast<uint32_t>(x.cell_of(position.x) - first_x);
    return along < static_cast<uint32_t>(run) && y.cell_of(position.y) == cell_y &&
           z.cell_of(position.z) == cell_z;
  }
};

}  // namespace biotope
