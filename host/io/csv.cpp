#include "host/io/csv.hpp"

#include <charconv>
#include <fstream>
#include <utility>

#include <fmt/format.h>

#include "biotope/error.hpp"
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

template <class PrintField>
void print_line(Printer& out, const TableData& table, const PrintField& print_field) {
  std::string_view separator;
  for (const ColumnData& column : table.columns) {
    for (uint32_t plane = 0; column.role == Role::kState && plane < column.width; ++plane) {
      out.print("{}", std::exchange(separator, ","));
      print_field(column, plane);
    }
  }
  out.print("\n");
}

void print_header(Printer& out, const TableData& table) {
  print_line(out, table, [&](const ColumnData& column, uint32_t plane) {
    out.print("{}", csv_field(column.width == 1 ? column.name
                                                : fmt::format("{}_{}", column.name, plane)));
  });
}

/// Each starts with `prefix`.
void print_rows(Printer& out, const TableData& table, std::string_view prefix) {
  for (const Index row : table.rows_by_id()) {
    out.print("{}", prefix);
    print_line(out, table, [&](const ColumnData& column, uint32_t plane) {
      print_value(out, column, plane, row);
    });
  }
  out.flush();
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
  print_header(out, table);
  print_rows(out, table, "");
  file.commit();
}

void append_csv(File& file, uint64_t step, const TableData& table) {
  Printer out([&](std::string_view text) { file.write(text); });
  if (file.size() == 0) {
    out.print("step,");
    print_header(out, table);
  }
  print_rows(out, table, fmt::format("{},", step));
}

uint64_t csv_length_before(const Path& path, uint64_t step) {
  std::ifstream file(path, std::ios::binary);
  uint64_t length = 0;
  // A last line without its newline was cut short, and goes too.
  for (std::string line; std::getline(file, line) && !file.eof(); length += line.size() + 1) {
    uint64_t its_step = 0;
    const bool is_row =
        std::from_chars(line.data(), line.data() + line.size(), its_step).ec == std::errc{};
    if (is_row && its_step >= step) return length;
  }
  if (!file.eof()) throw InputError(fmt::format("cannot read '{}'", path.string()));
  return length;
}

}  // namespace biotope
