#include "host/io/stats_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/csv.hpp"
#include "host/io/csv_table.hpp"
#include "sim/engine/text.hpp"

namespace biotope {

EarlierStats EarlierStats::before(const Path& path, uint64_t step) {
  const std::string text = read_text(path);
  const char separator = separator_of(text);
  EarlierStats kept;
  size_t step_field = 0;
  size_t line = 1;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view from = rest;
    std::vector<std::string> fields = take_record(rest, separator, line);
    const std::string_view record = from.substr(0, from.size() - rest.size());
    if (kept.columns.empty()) {
      std::vector<std::string> names(fields.size());
      std::ranges::transform(fields, names.begin(), lower_case);
      step_field = static_cast<size_t>(std::ranges::find(names, "step") - names.begin());
      if (step_field < names.size() && !record.ends_with('\n')) return kept;
      if (step_field < names.size()) kept.columns = names;
    } else if (const auto row_step = step_field < fields.size()
                                         ? number_in(fields[step_field], separator)
                                         : std::nullopt) {
      const bool torn = !record.ends_with('\n') && fields.size() == 1;
      if (torn || *row_step >= static_cast<double>(step)) continue;
    }
    if (separator == ',') {
      kept.text.append(record).append(record.ends_with('\n') ? "" : "\n");
      continue;
    }
    for (std::string& field : fields) {
      if (number_in(field, separator)) std::ranges::replace(field, ',', '.');
    }
    kept.text += csv_line(fields);
  }
  if (kept.columns.empty() && std::string_view("step\n").starts_with(trim(kept.text))) return {};
  if (!kept.columns.empty()) return kept;
  throw InputError(fmt::format(
      "'{}' has lost its header, which starts with step; put it back, or move the file away",
      path.string()));
}

std::string stats_header(const Metrics& metrics) {
  std::vector<std::string> names{"step", "time"};
  for (const Metric& metric : metrics) names.push_back(metric.name);
  return csv_line(names);
}

std::string stats_row(uint64_t step, double time, const Metrics& metrics,
                      const std::vector<std::string>& columns) {
  std::vector<std::string> names{"step", "time"};
  std::vector<std::string> values{fmt::to_string(step), fmt::format("{:.15g}", time)};
  for (const Metric& metric : metrics) {
    names.push_back(lower_case(metric.name));
    values.push_back(std::visit([](auto value) { return fmt::to_string(value); }, metric.value));
  }
  if (columns.empty()) return fmt::format("{}\n", fmt::join(values, ","));
  std::vector<std::string> fields;
  for (const std::string& column : columns) {
    const auto found = std::ranges::find(names, column);
    fields.push_back(found == names.end() ? "" : values[found - names.begin()]);
    // Two species may differ in letter case alone.
    if (found != names.end()) found->assign(1, '\n');
  }
  return fmt::format("{}\n", fmt::join(fields, ","));
}

}  // namespace biotope
