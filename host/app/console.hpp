// Results go to stdout; notices and progress go to stderr.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>
#include "host/lib/stopwatch.hpp"

namespace biotope {

/// Throws if stdout cannot take it, as on a full disk.
void print_result(std::string_view text);

/// Prints "biotope: " and a line, unless the line is empty.
void print_notice(std::string_view line);
void print_notices(const std::vector<std::string>& lines);

/// Rows of cells as lines, with each column but the last padded to its widest cell.
std::string format_columns(const std::vector<std::vector<std::string>>& rows);

/// A bar with the rate and the time left, shown only when stderr is a terminal.
class ProgressBar {
 public:
  /// `unit` is plural: "steps".
  ProgressBar(std::uint64_t total, std::string unit);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(std::uint64_t done);

 private:
  std::uint64_t total_;
  std::string unit_;
  Stopwatch running_;
  double shown_at_ = -1;
};

}  // namespace biotope
