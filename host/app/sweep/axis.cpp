#include "host/app/sweep/axis.hpp"

#include <cmath>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/scene_file.hpp"
#include "sim/engine/text.hpp"

namespace biotope::sweep {
namespace {

constexpr uint32_t kMostInRange = 100'000;

/// The parts between commas that are outside brackets and quotes.
std::vector<std::string> items_of(std::string_view list) {
  std::vector<std::string> items(1);
  int depth = 0;
  bool quoted = false;
  for (const char letter : list) {
    quoted = quoted != (letter == '"');
    if (!quoted) depth += int{letter == '['} - int{letter == ']'};
    if (letter == ',' && depth == 0 && !quoted) {
      items.emplace_back();
    } else {
      items.back() += letter;
    }
  }
  return items;
}

void add_range(const std::string& item, Axis& axis) {
  const auto parts = split(item, ':');
  const bool logarithmic = parts.size() == 4 && trim(parts[3]) == "log";
  const double first = parse_number<double>(trim(parts[0])).value_or(NAN);
  const double last = parse_number<double>(trim(parts[1])).value_or(NAN);
  const uint32_t count =
      parts.size() == 3 || logarithmic ? parse_number<uint32_t>(trim(parts[2])).value_or(0) : 0;
  if (!std::isfinite(last - first) || count < 2 || count > kMostInRange) {
    throw InputError(fmt::format(
        "--vary {}: the range '{}' must be FIRST:LAST:COUNT, as in 0.01:0.1:5, with a count from 2 "
        "to {}; add :log for equal ratios",
        axis.key, item, kMostInRange));
  }
  if (logarithmic && !(first * last > 0)) {
    throw InputError(
        fmt::format("--vary {}: the range '{}' cannot reach zero by equal ratios", axis.key, item));
  }
  for (uint32_t i = 0; i < count; ++i) {
    const double share = i / (count - 1.0);
    const double value =
        logarithmic ? first * std::pow(last / first, share) : std::lerp(first, last, share);
    // Rounded to what a person would have typed: 0.055, not 0.05500000000000001.
    const bool zero = !logarithmic && std::abs(value) < 1e-12 * std::abs(last - first);
    axis.values.emplace_back(zero ? 0 : *parse_number<double>(fmt::format("{:.12g}", value)));
  }
}

}  // namespace

Axis parse_axis(const std::string& text) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos) {
    throw InputError(fmt::format(
        "--vary needs KEY=A,B,C or KEY=FIRST:LAST:COUNT, as in count=100,200, but got '{}'", text));
  }
  Axis axis{std::string(trim(text.substr(0, equals))), {}};
  if (axis.key == "seed") throw InputError("--vary: every run has its own seed; use --replicates");
  if (axis.key == "world") throw InputError("--vary cannot change the world");
  for (const std::string& item : items_of(text.substr(equals + 1))) {
    if (trim(item).empty()) throw InputError(fmt::format("--vary {}: a value is missing", text));
    const size_t colon = item.find(':');
    if (colon != std::string::npos && parse_number<double>(trim(item.substr(0, colon)))) {
      add_range(item, axis);
    } else {
      axis.values.push_back(parse_assignment(axis.key + '=' + item).second.value);
    }
  }
  return axis;
}

}  // namespace biotope::sweep
