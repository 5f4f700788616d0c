#include "host/io/csv.hpp"

#include <utility>

#include <fmt/format.h>

#include "host/io/printer.hpp"
#include "host/io/quoting.hpp"

namespace biotope {
namespace {

void print_value(Printer& out, const ColumnData& column, uint32_t plane, Index row) {
  with_type(column.type, [&]<class T>(T) {
    const T value = column.plane<T>(plane)[row];
    if constexpr (std::is_unsigned_v<T>) {
      if (value < column.labels.size()) return out.print("{}", csv_field(column.labels[value]));
    }
    out.print("{}", value);
  });
}

}  // namespace

std::string csv_line(const std::vector<std::string>& fields) {
  std::string line;
  const char* separator = "";
  for (const std::string& field : fields)
    line.append(std::exchange(separator, ",")).append(csv_field(field));
  return line + '\n';
}

void write_csv(const Path& path, const TableData& table) {
  Replacement file(path);
  Printer out([&](std::string_view text) { file.write(text); });
  const auto print_line = [&](const auto& print_field) {
    std::string_view separator;
    for (const ColumnData& column : table.columns) {
      for (uint32_t plane = 0; column.role == Role::kState && plane < column.width; ++plane) {
        out.print("{}", std::exchange(separator, ","));
        print_field(column, plane);
      }
    }
    out.print("\n");
  };
  print_line([&](const ColumnData& column, uint32_t plane) {
    out.print("{}", csv_field(column.width == 1 ? column.name
                                                : fmt::format("{}_{}", column.name, plane)));
  });
  for (const Index row : table.rows_by_id()) {
    print_line(
        [&](const ColumnData& column, uint32_t plane) { print_value(out, column, plane, row); });
  }
  out.flush();
  file.commit();
}

}  // namespace biotope
