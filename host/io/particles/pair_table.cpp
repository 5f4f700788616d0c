#include "host/io/particles/pair_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/csv_table.hpp"
#include "host/io/lines.hpp"
#include "host/io/particles/named_units.hpp"
#include "sim/engine/text.hpp"
#include "sim/particles/settings.hpp"

namespace biotope {
namespace {

using Words = std::vector<std::string_view>;
using Fields = std::vector<std::string>;

void add_row(double r, double energy, double force, const Lines& at, PairTable& table) {
  if (r < 0 || (!table.r.empty() && r <= table.r.back()))
    at.refuse("r must start from 0 or above, and rise from row to row");
  if (table.r.size() == particles::kMostTableRows) {
    at.refuse(fmt::format("a table may have at most {} rows", particles::kMostTableRows));
  }
  table.r.push_back(r);
  table.energy.push_back(energy);
  table.force.push_back(force);
}

/// Of the next line with more than a comment; empty at the end.
Words next_words(Lines& lines) {
  while (!lines.at_end()) {
    const std::string_view line = lines.next();
    if (Words words = words_of(line.substr(0, line.find('#'))); !words.empty()) return words;
  }
  return {};
}

struct Section {
  std::string keyword;
  Words parameters;  ///< "N 500 R 1 10"
  Lines rows;
};

std::vector<Section> sections_in(Lines lines) {
  std::vector<Section> sections;
  for (Words before, words; !(words = next_words(lines)).empty(); before = words) {
    const bool starts =
        words.size() > 1 && lower_case(words[0]) == "n" && parse_number<int64_t>(words[1]);
    if (starts && !before.empty()) sections.push_back({std::string(before[0]), words, lines});
  }
  return sections;
}

PairTable read_section(Section section) {
  Lines& lines = section.rows;
  const Words& given = section.parameters;
  const int64_t count = lines.whole(given[1], "N");
  // As in LAMMPS, R and RSQ space the rows themselves, evenly in this power of r.
  double power = 0;
  double ends[2] = {};
  for (size_t k = 2; k < given.size(); k += 3) {
    const std::string name = lower_case(given[k]);
    if ((name != "r" && name != "rsq" && name != "fprime") || k + 2 >= given.size()) {
      lines.refuse(fmt::format("{} must be R, RSQ or FPRIME, with two numbers", excerpt(given[k])));
    }
    if (name == "fprime") continue;
    power = name == "r" ? 1 : 2;
    for (const size_t end : {0, 1})
      ends[end] = std::pow(lines.real(given[k + 1 + end], "a distance"), power);
  }
  PairTable table;
  for (int64_t row = 0; row < count && count > 1; ++row) {
    const Words words = next_words(lines);
    if (words.size() != 4) {
      lines.refuse(fmt::format("row {} of {}'s {} needs its number, r, energy and force", row + 1,
                               excerpt(section.keyword), count));
    }
    const double along = static_cast<double>(row) / static_cast<double>(count - 1);
    const double r = power == 0 ? lines.real(words[1], "r")
                                : std::pow(std::lerp(ends[0], ends[1], along), 1 / power);
    add_row(r, lines.real(words[2], "an energy"), lines.real(words[3], "a force"), lines, table);
  }
  if (const Words after = next_words(lines); after.size() == 4 && parse_number<int64_t>(after[0])) {
    lines.refuse(
        fmt::format("{} has more rows than its N, which is {}", excerpt(section.keyword), count));
  }
  return table;
}

PairTable read_lammps(const std::vector<Section>& sections, const std::string& file,
                      const std::string& keyword, const std::string& pair) {
  if (keyword.empty() && sections.size() == 1) return read_section(sections.front());
  Fields names;
  for (const Section& section : sections) {
    if (lower_case(section.keyword) == lower_case(keyword.empty() ? pair : keyword))
      return read_section(section);
    if (names.size() < 20) names.push_back(excerpt(section.keyword));
  }
  throw InputError(fmt::format("{}: set pair.{}.keyword to one of its sections: {}", file, pair,
                               fmt::join(names, ", ")));
}

/// Split at the first separator that the line has, or else at spaces.
Fields fields_of(std::string_view line) {
  const size_t first = std::string_view(";\t|,").find_first_of(line);
  if (first == std::string_view::npos) {
    const Words words = words_of(line);
    return {words.begin(), words.end()};
  }
  size_t unused = 0;
  Fields fields = take_record(line, ";\t|,"[first], unused);
  for (std::string& field : fields) std::ranges::replace(field, ',', '.');
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

/// Where r, energy and force are, if this is a header. A heading may go on with its unit.
std::optional<std::array<size_t, 3>> columns_named(const Fields& fields, bool is_comment,
                                                   const Lines& at) {
  constexpr std::string_view kHeadings[] = {" r distance ", " energy e u v potential ",
                                            " force f "};
  std::array<size_t, 3> columns{};
  size_t found = 0;
  for (size_t which = 0; which < 3; ++which) {
    const auto is_it = [&](const std::string& field) {
      const std::string name = lower_case(field.substr(0, field.find_first_of(" ([_/")));
      return kHeadings[which].find(' ' + name + ' ') != std::string_view::npos;
    };
    const auto count = std::ranges::count_if(fields, is_it);
    if (count == 0) continue;
    ++found;
    if (count > 1) at.refuse("r, energy and force must each head only one column");
    columns[which] = static_cast<size_t>(std::ranges::find_if(fields, is_it) - fields.begin());
  }
  if (found == 3) return columns;
  if (found > 0 && fields.size() == 3 && !is_comment)
    at.refuse("the headings must name r, energy and force");
  return std::nullopt;
}

PairTable read_csv(Lines lines) {
  PairTable table;
  std::optional<std::array<size_t, 3>> columns;
  size_t width = 3;
  while (!lines.at_end()) {
    std::string_view line = trim(lines.next());
    const bool marked = line.starts_with('#');
    const Fields fields = fields_of(marked ? trim(line.substr(1)) : line);
    const auto numbers = static_cast<size_t>(std::ranges::count_if(
        fields, [](const std::string& field) { return parse_number<double>(field).has_value(); }));
    // A row that starts with a spreadsheet's error, such as #N/A, is no comment and no title.
    const bool is_damaged = fields.size() == width && numbers + 1 == width &&
                            !parse_number<double>(fields[0]) && !line.starts_with("# ");
    const bool comment = marked && !is_damaged;
    if (fields.empty() || (comment && !table.r.empty())) continue;
    if (table.r.empty() && !is_damaged &&
        (comment || numbers == 0 || (!columns && !parse_number<double>(fields[0])))) {
      if (const auto named = columns_named(fields, comment, lines))
        std::tie(columns, width) = std::pair{named, fields.size()};
      continue;
    }
    const auto [r, energy, force] = columns.value_or(std::array<size_t, 3>{0, 1, 2});
    if (fields.size() > width || fields.size() <= std::max({r, energy, force})) {
      lines.refuse(
          fmt::format("this row has {} values; a table needs r, energy and force, in that order or "
                      "under those headings",
                      fields.size()));
    }
    add_row(lines.real(fields[r], "r"), lines.real(fields[energy], "an energy"),
            lines.real(fields[force], "a force"), lines, table);
  }
  return table;
}

std::string take_text(Scene& scene, const std::string& key) {
  const auto entry = scene.settings.extract(key);
  return entry ? to_text(entry.mapped().value) : "";
}

}  // namespace

PairTable parse_pair_table(std::string_view text, const std::string& file,
                           const std::string& keyword, const std::string& pair) {
  const Lines lines(text, file);
  const std::vector<Section> sections = sections_in(lines);
  PairTable table = sections.empty() ? read_csv(lines) : read_lammps(sections, file, keyword, pair);
  if (table.r.size() < 2) {
    throw InputError(
        fmt::format("{}: a table needs at least two rows of r, energy and force", file));
  }
  table.units = units_named_in(Lines(lines).next());
  return table;
}

void find_pair_tables(const Path& folder, Scene& scene) {
  for (const std::string& name : scene.entries("pair")) {
    const auto file = scene.settings.find("pair." + name + ".table");
    if (file == scene.settings.end() || to_text(file->second.value).empty()) continue;
    file->second.value = std::filesystem::absolute(folder / to_text(file->second.value)).string();
  }
}

void include_pair_tables(Scene& scene, std::vector<std::string>& notices) {
  for (const std::string& name : scene.entries("pair")) {
    const std::string prefix = "pair." + name + '.';
    const auto found = scene.settings.find(prefix + "table");
    if (found == scene.settings.end() || to_text(found->second.value).empty()) continue;
    const std::string file = take_text(scene, prefix + "table");
    PairTable table =
        parse_pair_table(read_text(file), file, take_text(scene, prefix + "keyword"), name);
    note_other_units(table.units, file, scene, notices);
    scene.settings[prefix + "r"] = {std::move(table.r), file};
    scene.settings[prefix + "energy"] = {std::move(table.energy), file};
    scene.settings[prefix + "force"] = {std::move(table.force), file};
  }
}

}  // namespace biotope
