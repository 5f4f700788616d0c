// Reading CSV.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/file.hpp"

namespace biotope {

/// Takes one record off the front of `rest`, and adds its lines to `line`. The fields are without
/// their quotes and the space around them.
std::vector<std::string> take_record(std::string_view& rest, char separator, size_t& line);

/// Whichever of comma, semicolon, tab and bar the first few lines have most of.
char separator_of(std::string_view text);

/// Unless commas separate the fields, one may be the decimal mark.
std::optional<double> number_in(std::string field, char separator);

/// A stats.csv or results.csv, read back for a plot.
class CsvTable {
 public:
  /// Headings may be in any letter case. Titles and notes are left out, and so is a last line that
  /// is short of fields, since a run may be writing it.
  explicit CsvTable(const Path& path);

  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  [[nodiscard]] bool has(const std::string& name) const;

  /// These throw an InputError if there is no such column. An empty field is NaN.
  [[nodiscard]] std::vector<std::string> texts(const std::string& name) const;
  [[nodiscard]] std::vector<double> numbers(const std::string& name) const;

 private:
  struct Row {
    size_t line;
    std::vector<std::string> fields;
  };

  [[nodiscard]] std::optional<size_t> find(const std::string& name) const;
  [[nodiscard]] size_t column(const std::string& name) const;

  std::string name_;
  char separator_ = ',';
  std::vector<std::string> header_;
  std::vector<Row> rows_;
};

}  // namespace biotope
