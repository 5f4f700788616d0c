// Reading stats.csv and results.csv back, for plots.
#pragma once

#include <string>
#include <vector>

#include "host/io/file.hpp"

namespace biotope {

class CsvTable {
 public:
  /// A last line that is short of fields is left out, since a run may be writing it.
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

  [[nodiscard]] size_t column(const std::string& name) const;

  std::string name_;
  std::vector<std::string> header_;
  std::vector<Row> rows_;
};

}  // namespace biotope
