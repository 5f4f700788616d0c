#include "host/io/csv_table.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "host/io/lines.hpp"
#include "host/io/quoting.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace biotope {

std::vector<std::string> take_record(std::string_view& rest, char separator, size_t& line) {
  std::vector<std::string> fields(1);
  bool quoted = false;
  while (!rest.empty()) {
    const char letter = rest.front();
    rest.remove_prefix(1);
    line += letter == '\n' ? 1 : 0;
    if (letter == '\n' && !quoted) break;
    if (letter == separator && !quoted) {
      fields.emplace_back();
    } else if (letter != '"') {
      fields.back() += letter;
    } else if (quoted && rest.starts_with('"')) {
      fields.back() += letter;
      rest.remove_prefix(1);
    } else {
      quoted = !quoted;
    }
  }
  for (std::string& field : fields) {
    field = trim(field);
    if (field.starts_with('\'') && without_formula(field.substr(1)) == field) field.erase(0, 1);
  }
  return fields;
}

CsvTable::CsvTable(const Path& path) : name_(path) {
  const std::string text = read_text(path);
  size_t line = 1;
  for (std::string_view rest = text; !rest.empty();) {
    Row row{line, {}};
    row.fields = take_record(rest, ',', line);
    if (std::ranges::all_of(row.fields, &std::string::empty)) continue;
    if (header_.empty()) {
      header_ = std::move(row.fields);
    } else if (row.fields.size() == header_.size()) {
      rows_.push_back(std::move(row));
    } else if (!rest.empty() || text.ends_with('\n')) {
      throw InputError(fmt::format("{}:{}: this row has {} fields, and the header has {}", name_,
                                   row.line, row.fields.size(), header_.size()));
    }
  }
}

bool CsvTable::has(const std::string& name) const {
  return std::ranges::find(header_, name) != header_.end();
}

size_t CsvTable::column(const std::string& name) const {
  if (has(name)) return std::ranges::find(header_, name) - header_.begin();
  throw InputError(fmt::format(
      "{}: there is no column '{}'{} (it has {})", name_, name, suggestion(name, header_),
      header_.empty() ? "none" : fmt::to_string(fmt::join(header_, ", "))));
}

std::vector<std::string> CsvTable::texts(const std::string& name) const {
  const size_t at = column(name);
  std::vector<std::string> values;
  values.reserve(rows_.size());
  for (const Row& row : rows_) values.push_back(row.fields[at]);
  return values;
}

std::vector<double> CsvTable::numbers(const std::string& name) const {
  const size_t at = column(name);
  std::vector<double> values;
  for (const Row& row : rows_) {
    const std::string& field = row.fields[at];
    const auto number = field.empty() ? NAN : parse_number<double>(field);
    if (!number) {
      throw InputError(
          fmt::format("{}:{}: {} must be a number, not {}", name_, row.line, name, excerpt(field)));
    }
    values.push_back(*number);
  }
  return values;
}

}  // namespace biotope
