#include "host/io/brains_csv.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "host/io/lines.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace biotope {
namespace {

constexpr std::string_view kPrefix = "weights_";
constexpr std::string_view kSeparators = ",;\t|";

/// Without the space and the quotes around each.
std::vector<std::string_view> fields_of(std::string_view line, char separator) {
  std::vector<std::string_view> fields;
  bool quoted = false;
  size_t start = 0;
  for (size_t at = 0; at <= line.size(); ++at) {
    if (at < line.size() && line[at] == '"') quoted = !quoted;
    if (at < line.size() && (quoted || line[at] != separator)) continue;
    std::string_view field = trim(line.substr(start, at - start));
    if (field.size() >= 2 && field.front() == '"') field = trim(field.substr(1, field.size() - 2));
    fields.push_back(field);
    start = at + 1;
  }
  return fields;
}

/// Which field holds each weight.
std::vector<size_t> weight_fields(const std::vector<std::string_view>& header,
                                  const std::string& where) {
  std::map<size_t, size_t> found;
  for (size_t field = 0; field < header.size(); ++field) {
    const std::string name = lower_case(header[field]);
    const auto weight = name.starts_with(kPrefix)
                            ? parse_number<size_t>(name.substr(kPrefix.size()))
                            : std::nullopt;
    if (weight && !found.emplace(*weight, field).second) {
      throw InputError(fmt::format("{}: the column {} comes twice", where, name));
    }
  }
  std::vector<size_t> fields;
  for (const auto& [weight, field] : found) {
    if (weight != fields.size()) break;
    fields.push_back(field);
  }
  if (fields.empty() || fields.size() != found.size()) {
    throw InputError(fmt::format("{}: the column {}{} is missing", where, kPrefix, fields.size()));
  }
  return fields;
}

float parse_weight(std::string_view field, char separator, const std::string& name, size_t line) {
  // Large enough for any evolved brain, and small enough that no sum overflows.
  constexpr double kLargest = 1e9;
  std::string number(field);
  if (separator == ';') std::ranges::replace(number, ',', '.');
  const auto weight = parse_number<double>(number);
  if (!weight || !(std::abs(*weight) <= kLargest)) {
    throw InputError(fmt::format("{}:{}: the weight {} must be a number within +-{:g}", name, line,
                                 excerpt(field), kLargest));
  }
  return static_cast<float>(*weight);
}

}  // namespace

Snapshot parse_brains_csv(std::string_view text, const std::string& name) {
  const std::vector<std::string_view> lines = split(text, '\n');
  const auto header = std::ranges::find_if(
      lines, [](std::string_view line) { return lower_case(line).find(kPrefix) != line.npos; });
  if (header == lines.end()) {
    throw InputError(
        fmt::format("{}: there is no column {}0; brains come from `biotope export --table brains`",
                    name, kPrefix));
  }
  const auto number_of = [&](auto line) { return static_cast<size_t>(line - lines.begin()) + 1; };
  const char separator =
      std::ranges::max(kSeparators, {}, [&](char one) { return std::ranges::count(*header, one); });
  const auto titles = fields_of(*header, separator);
  const auto wanted = weight_fields(titles, fmt::format("{}:{}", name, number_of(header)));

  std::vector<float> weights;
  for (auto line = header + 1; line != lines.end(); ++line) {
    const auto fields = fields_of(*line, separator);
    const auto blank = [](std::string_view field) { return field.empty(); };
    if (std::ranges::all_of(fields, blank) || line->starts_with('#')) continue;
    const auto used = static_cast<size_t>(fields.rend() -
                                          std::find_if_not(fields.rbegin(), fields.rend(), blank));
    if (used > titles.size() || used <= std::ranges::max(wanted)) {
      throw InputError(fmt::format("{}:{}: this row has {} values, and the header has {}", name,
                                   number_of(line), used, titles.size()));
    }
    for (const size_t field : wanted) {
      weights.push_back(parse_weight(fields[field], separator, name, number_of(line)));
    }
  }
  if (weights.empty()) throw InputError(fmt::format("{}: there are no brains in it", name));

  Snapshot snapshot;
  const auto width = static_cast<uint32_t>(wanted.size());
  TableData& table = snapshot.add("brains", static_cast<Index>(weights.size() / width));
  ColumnData& column = table.add<float>("weights", width);
  for (uint32_t weight = 0; weight < width; ++weight) {
    const auto plane = column.plane<float>(weight);
    for (size_t row = 0; row < table.rows; ++row) plane[row] = weights[row * width + weight];
  }
  return snapshot;
}

}  // namespace biotope
