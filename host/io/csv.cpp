#include "host/io/csv.hpp"

#include <iterator>

#include <fmt/format.h>

#include "host/io/quoting.hpp"

namespace biotope {
namespace {

constexpr size_t kFlushBytes = 1 << 20;

void append_value(std::string& text, const ColumnData& column, uint32_t plane, Index row) {
  with_type(column.type, [&]<class T>(T) {
    const T value = column.plane<T>(plane)[row];
    if constexpr (std::is_unsigned_v<T>) {
      if (value < column.labels.size()) {
        text += csv_field(column.labels[value]);
        return;
      }
    }
    fmt::format_to(std::back_inserter(text), "{}", value);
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

std::string stats_header(const Metrics& metrics) {
  std::string line = "step,time";
  for (const Metric& metric : metrics) line += ',' + csv_field(metric.name);
  return line + '\n';
}

std::string stats_row(uint64_t step, double time, const Metrics& metrics) {
  std::string line = fmt::format("{},{:.15g}", step, time);
  for (const Metric& metric : metrics) {
    std::visit([&](auto value) { line += fmt::format(",{}", value); }, metric.value);
  }
  return line + '\n';
}

void write_csv(const Path& path, const TableData& table) {
  std::string text;
  const auto append_line = [&](const auto& append_field) {
    const char* separator = "";
    for (const ColumnData& column : table.columns) {
      for (uint32_t plane = 0; column.role == Role::kState && plane < column.width; ++plane) {
        text += std::exchange(separator, ",");
        append_field(column, plane);
      }
    }
    text += '\n';
  };
  Replacement file(path);
  append_line([&](const ColumnData& column, uint32_t plane) {
    text += csv_field(column.width == 1 ? column.name : fmt::format("{}_{}", column.name, plane));
  });
  for (const Index row : table.rows_by_id()) {
    append_line(
        [&](const ColumnData& column, uint32_t plane) { append_value(text, column, plane, row); });
    if (text.size() >= kFlushBytes) file.write(std::exchange(text, {}));
  }
  file.write(text);
  file.commit();
}

}  // namespace biotope
