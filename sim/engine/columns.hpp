// A world lists its columns once, through a function `column(name, width, T{})` that gives the
// Planes<T> of each. Set-up passes one that makes them, and the running world one that finds them.
#pragma once

#include "sim/engine/table.hpp"

namespace biotope {

/// A column of points or directions in a plane.
struct Pairs : Planes<float> {
  [[nodiscard]] BIOTOPE_HD Vec2 at(size_t row) const { return {data[row], data[stride + row]}; }

  BIOTOPE_HD void put(size_t row, Vec2 value) const {
    data[row] = value.x;
    data[stride + row] = value.y;
  }
};

inline auto new_columns_of(TableData& table) {
  return [&table]<class T>(const char* name, uint32_t width, T) {
    return Planes<T>{table.add<T>(name, width).template plane<T>().data(), table.rows};
  };
}

inline auto columns_of(const Table& table) {
  return [&table]<class T>(const char* name, uint32_t width, T) {
    return table.planes<T>(name, width);
  };
}

}  // namespace biotope
