#include "host/app/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include <fmt/format.h>

#include "biotope/error.hpp"

namespace biotope {
namespace {

/// Replaces any progress bar. If stderr itself fails, there is nowhere left to say so.
void print_status(std::string_view text) {
  const std::string line = fmt::format("{}{}", isatty(STDERR_FILENO) != 0 ? "\r\x1B[K" : "", text);
  static_cast<void>(std::fputs(line.c_str(), stderr));
}

size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string format_duration(double seconds) {
  const auto whole = static_cast<uint64_t>(std::min(seconds, 1e12));
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw RunError("cannot write to standard output: " + std::generic_category().message(errno));
  }
}

void print_notice(std::string_view line) {
  if (!line.empty()) print_status(fmt::format("biotope: {}\n", line));
}

void print_notices(const std::vector<std::string>& lines) {
  for (const std::string& line : lines) print_notice(line);
}

std::string format_columns(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      text += i + 1 < row.size() ? fmt::format("{:{}}  ", row[i], widths[i]) : row[i];
    }
    text += '\n';
  }
  return text;
}

ProgressBar::ProgressBar(uint64_t total, std::string unit)
    : total_(total), unit_(std::move(unit)) {}

ProgressBar::~ProgressBar() {
  if (shown_at_ >= 0) static_cast<void>(std::fputs("\r\x1B[K", stderr));
}

void ProgressBar::show(uint64_t done) {
  const double seconds = running_.seconds();
  if (isatty(STDERR_FILENO) == 0 || done == 0 || seconds - shown_at_ < 0.1) return;
  shown_at_ = seconds;
  const double rate = static_cast<double>(done) / seconds;
  const std::string figures =
      fmt::format(" {}/{} {}, {:.{}f}/s, {} left", done, total_, unit_, rate, rate < 100 ? 1 : 0,
                  format_duration(static_cast<double>(total_ - done) / rate));
  const size_t room = terminal_width() - std::min(terminal_width(), figures.size() + 3);
  const size_t width = std::min<size_t>(room, 30);
  const std::string filled(width * done / total_, '#');
  print_status(fmt::format("[{:-<{}}]{}", filled, width, figures));
}

}  // namespace biotope
