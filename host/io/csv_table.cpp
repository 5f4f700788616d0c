#include "host/io/csv_table.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/lines.hpp"
#include "host/io/quoting.hpp"
#include "sim/engine/text.hpp"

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

char separator_of(std::string_view text) {
  size_t end = 0;
  for (int line = 0; line < 8 && end < text.size(); ++line)
    end = std::min(text.find('\n', end), text.size()) + 1;
  const std::string_view start = text.substr(0, end);
  // Commas come last and count for half, since they may be decimal marks or prose.
  return std::ranges::max(std::string_view(";\t|,"), {}, [&](char one) {
    return std::ranges::count(start, one) * (one == ',' ? 1 : 2) + (one == ',' ? 1 : 0);
  });
}

std::optional<double> number_in(std::string field, char separator) {
  if (separator != ',') std::ranges::replace(field, ',', '.');
  return parse_number<double>(field);
}

CsvTable::CsvTable(const Path& path) : name_(path) {
  const std::string text = read_text(path);
  separator_ = separator_of(text);
  const auto is_number = [&](const std::string& field) {
    return number_in(field, separator_).has_value();
  };
  size_t line = 1;
  for (std::string_view rest = text; !rest.empty();) {
    Row row{line, {}};
    row.fields = take_record(rest, separator_, line);
    if (std::ranges::all_of(row.fields, &std::string::empty) || row.fields[0].starts_with('#'))
      continue;
    if (std::ranges::none_of(row.fields, is_number)) {
      // The header is the fullest line of words above the rows.
      const auto words = [](const auto& fields) {
        return std::ssize(fields) - std::ranges::count(fields, "");
      };
      if (rows_.empty() && words(row.fields) > words(header_)) header_ = std::move(row.fields);
    } else if (header_.empty()) {
      header_ = std::move(row.fields);
    } else if (row.fields.size() == header_.size()) {
      rows_.push_back(std::move(row));
    } else if (is_number(row.fields[0]) && (!rest.empty() || text.ends_with('\n'))) {
      throw InputError(fmt::format("{}:{}: this row has {} fields, and the header has {}", name_,
                                   row.line, row.fields.size(), header_.size()));
    }
  }
}

std::optional<size_t> CsvTable::find(const std::string& name) const {
  auto found = std::ranges::find(header_, name);
  if (found == header_.end()) found = std::ranges::find(header_, lower_case(name), lower_case);
  return found == header_.end() ? std::nullopt : std::optional<size_t>(found - header_.begin());
}

bool CsvTable::has(const std::string& name) const { return find(name).has_value(); }

size_t CsvTable::column(const std::string& name) const {
  if (const auto at = find(name)) return *at;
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
    const auto number = field.empty() ? NAN : number_in(field, separator_);
    if (!number) {
      throw InputError(
          fmt::format("{}:{}: {} must be a number, not {}", name_, row.line, name, excerpt(field)));
    }
    values.push_back(*number);
  }
  return values;
}

}  // namespace biotope
