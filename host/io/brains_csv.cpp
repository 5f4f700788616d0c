#include "host/io/brains_csv.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/csv_table.hpp"
#include "host/io/formats.hpp"
#include "host/io/lines.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

constexpr std::string_view kWeightPrefix = "weights_";

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }

void skip_line(std::string_view& rest, size_t& line) {
  rest.remove_prefix(std::min(first_line(rest).size() + 1, rest.size()));
  ++line;
}

/// Which field holds each weight.
std::vector<size_t> weight_fields(const std::vector<std::string>& header,
                                  const std::string& where) {
  std::map<size_t, size_t> found;
  for (size_t field = 0; field < header.size(); ++field) {
    const std::string name = lower_case(header[field]);
    const auto weight = name.starts_with(kWeightPrefix)
                            ? parse_number<size_t>(name.substr(kWeightPrefix.size()))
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
    throw InputError(
        fmt::format("{}: the column {}{} is missing", where, kWeightPrefix, fields.size()));
  }
  return fields;
}

float parse_weight(std::string_view field, char separator, const std::string& name, size_t line) {
  // Large enough for any evolved brain, and small enough that no sum overflows.
  constexpr double kLargest = 1e9;
  const auto weight = number_in(std::string(field), separator);
  if (!weight || !(std::abs(*weight) <= kLargest)) {
    throw InputError(fmt::format("{}:{}: the weight {} must be a number within +-{:g}", name, line,
                                 excerpt(field), kLargest));
  }
  return static_cast<float>(*weight);
}

}  // namespace

Snapshot parse_brains_csv(std::string_view text, const std::string& name) {
  size_t line = 1;
  while (lower_case(first_line(text)).find(kWeightPrefix) == std::string::npos) {
    if (text.empty()) {
      throw InputError(fmt::format(
          "{}: there is no column {}0; brains come from `biotope export --table brains`", name,
          kWeightPrefix));
    }
    skip_line(text, line);
  }
  const char separator = separator_of(first_line(text));
  const std::string header_place = fmt::format("{}:{}", name, line);
  const auto titles = take_record(text, separator, line);
  const auto wanted = weight_fields(titles, header_place);

  std::vector<float> weights;
  while (!text.empty()) {
    if (text.starts_with('#')) {
      skip_line(text, line);
      continue;
    }
    const size_t number = line;
    auto fields = take_record(text, separator, line);
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
    if (fields.empty()) continue;
    if (fields.size() > titles.size() || fields.size() <= std::ranges::max(wanted)) {
      throw InputError(fmt::format("{}:{}: this row has {} values, and the header has {}", name,
                                   number, fields.size(), titles.size()));
    }
    for (const size_t field : wanted) {
      weights.push_back(parse_weight(fields[field], separator, name, number));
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

namespace {

Snapshot brains_of_run(Snapshot run, const Import& from) {
  if (run.find("brains") == nullptr)
    throw InputError(from.path.string() + ": there are no brains in it");
  return run;
}

Snapshot read_brains(const Import& from) {
  return parse_brains_csv(read_text(from.path), from.path.string());
}

bool is_hidden_key(const std::string& key) { return key == "hidden" || key == "predator.hidden"; }

const RegisterFormats kForagerFormats(
    "foragers", {.formats = {{"", [](const Path&) { return true; }, read_brains}},
                 .read_run = brains_of_run,
                 .takes_key = is_hidden_key});

const RegisterFormats kOrganismFormats("organisms", {.formats = {},
                                                     .read_run = brains_of_run,
                                                     .takes_key = is_hidden_key});

const RegisterFormats kEcosystemFormats("ecosystem",
                                        {.formats = {},
                                         .read_run = [](Snapshot run,
                                                        const Import&) { return run; },
                                         .takes_key = [](const std::string&) { return false; }});

}  // namespace
}  // namespace biotope
