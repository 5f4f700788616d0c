#include "sim/engine/table_checks.hpp"

#include <fmt/format.h>

#include "biotope/error.hpp"

namespace biotope {

void check_columns(const TableData& stored, const TableData& like) {
  for (const ColumnData& wanted : like.columns) {
    const ColumnData& column = stored.column(wanted.name);
    column.expect(wanted.type, wanted.width);
    if (column.labels == wanted.labels) continue;
    throw InputError(fmt::format("the labels of the stored column '{}' of '{}' are not the scene's",
                                 column.name, stored.name));
  }
  for (const ColumnData& column : stored.columns) {
    if (like.find(column.name) != nullptr) continue;
    throw InputError(
        fmt::format("the stored table '{}' has an unknown column '{}'", stored.name, column.name));
  }
}

void check_range(const TableData& stored, std::initializer_list<std::string_view> columns,
                 double least, double most, uint32_t planes) {
  for (const std::string_view name : columns) {
    const ColumnData& column = stored.column(name);
    with_type(column.type, [&]<class T>(T) {
      for (uint32_t plane = 0; plane < min(planes, column.width); ++plane) {
        for (const T value : column.plane<T>(plane)) {
          if (static_cast<double>(value) >= least && static_cast<double>(value) <= most) continue;
          throw InputError(
              fmt::format("the stored column '{}' of '{}' holds {}, and must be from {:g} to {:g}",
                          name, stored.name, value, least, most));
        }
      }
    });
  }
}

const TableData& checked_table(const Snapshot& snapshot, std::string_view name, Index rows) {
  const TableData& table = snapshot.table(name);
  if (table.rows != rows) {
    throw InputError(fmt::format("the stored table '{}' has {} rows, where the scene needs {}",
                                 name, table.rows, rows));
  }
  // So that no product of two or three overflows.
  constexpr double kLargest = 1e12;
  for (const ColumnData& column : table.columns) {
    if (column.type == Type::kF32) check_range(table, {column.name}, -kLargest, kLargest);
  }
  return table;
}

}  // namespace biotope
