// The hexagonal grid. Row 0 is at the bottom, and odd rows are shifted half a cell to the east.
#pragma once

#include "sim/ecosystem/words.hpp"

namespace biotope::ecosystem {

/// Anticlockwise from the east.
inline constexpr uint32_t kDirections = 6;

BIOTOPE_HD constexpr uint32_t opposite(uint32_t direction) { return (direction + 3) % kDirections; }

BIOTOPE_HD constexpr int rows_toward(uint32_t direction) {
  return direction % 3 == 0 ? 0 : direction < 3 ? 1 : -1;
}

BIOTOPE_HD constexpr int columns_toward(uint32_t direction, bool from_odd_row) {
  if (direction % 3 == 0) return direction == 0 ? 1 : -1;
  return (direction == 1 || direction == 5 ? 0 : -1) + (from_odd_row ? 1 : 0);
}

struct Grid {
  Index width = 0;
  Index height = 0;
  bool wraps = false;

  [[nodiscard]] BIOTOPE_HD Index cells() const { return width * height; }
};

/// How a rule reads and writes one cell.
class CellAccess {
 public:
  using Word = uint32_t;
  using Mask = bool;

  BIOTOPE_HD explicit CellAccess(Index cell) : cell_(cell) {}

  [[nodiscard]] BIOTOPE_HD Word cell() const { return cell_; }

  template <class T>
  BIOTOPE_HD Word here(const T* plane) const {
    return plane[cell_];
  }

  BIOTOPE_HD Wide<Word> here(const uint64_t* plane) const {
    const uint64_t value = plane[cell_];
    return {static_cast<Word>(value), static_cast<Word>(value >> 32)};
  }

  template <class T>
  BIOTOPE_HD void store(T* plane, Word value) const {
    plane[cell_] = static_cast<T>(value);
  }

  BIOTOPE_HD void store(uint64_t* plane, const Wide<Word>& value) const {
    plane[cell_] = uint64_t{value.high} << 32 | value.low;
  }

 private:
  Index cell_;
};

/// A cell and its neighbours. The CPU has the same for a run of cells.
class Site : public CellAccess {
 public:
  BIOTOPE_HD Site(const Grid& grid, Index column, Index row)
      : CellAccess(row * grid.width + column) {
    const bool odd = row % 2 != 0;
    const bool at_west = column == 0;
    const bool at_east = column + 1 == grid.width;
    const bool at_bottom = row == 0;
    const bool at_top = row + 1 == grid.height;
    const Index west = at_west ? grid.width - 1 : column - 1;
    const Index east = at_east ? 0 : column + 1;
    const Index above = at_top ? 0 : (row + 1) * grid.width;
    const Index below = ((at_bottom ? grid.height : row) - 1) * grid.width;
    beside_[0] = row * grid.width + east;
    beside_[1] = above + (odd ? east : column);
    beside_[2] = above + (odd ? column : west);
    beside_[3] = row * grid.width + west;
    beside_[4] = below + (odd ? column : west);
    beside_[5] = below + (odd ? east : column);
    if (grid.wraps) return;
    walls_ = (at_top ? 0b000110U : 0) | (at_bottom ? 0b110000U : 0);
    if (at_east) walls_ |= odd ? 0b100011U : 0b000001U;
    if (at_west) walls_ |= odd ? 0b001000U : 0b011100U;
  }

  BIOTOPE_HD Site(const Grid& grid, Index cell)
      : Site(grid, cell % grid.width, cell / grid.width) {}

  [[nodiscard]] Index neighbour(uint32_t direction) const { return beside_[direction]; }
  [[nodiscard]] BIOTOPE_HD bool has_walls() const { return walls_ != 0; }
  [[nodiscard]] BIOTOPE_HD bool wall(uint32_t direction) const {
    return (walls_ >> direction & 1U) != 0;
  }

  /// For a constant direction. Beyond a wall there are zeros.
  template <class T>
  BIOTOPE_HD Word beside(const T* plane, uint32_t direction) const {
    return wall(direction) ? 0U : plane[beside_[direction]];
  }

  /// For a direction that differs from cell to cell, and must not lead into a wall.
  template <class T>
  BIOTOPE_HD Word toward(const T* plane, Word direction) const {
    // Choosing, rather than indexing, keeps the neighbours in registers.
    Index there = beside_[0];
    BIOTOPE_UNROLL
    for (uint32_t d = 1; d < kDirections; ++d) there = select(direction == d, beside_[d], there);
    return plane[there];
  }

 private:
  Index beside_[kDirections]{};
  uint32_t walls_ = 0;
};

}  // namespace biotope::ecosystem
