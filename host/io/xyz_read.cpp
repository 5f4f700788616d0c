#include <array>
#include <map>
#include <optional>

#include <fmt/format.h>

#include "host/io/limits.hpp"
#include "host/io/lines.hpp"
#include "host/io/named_units.hpp"
#include "host/io/xyz.hpp"
#include "sim/core/text.hpp"
#include "sim/particles/settings.hpp"

namespace biotope {
namespace {

using Keys = std::map<std::string, std::string, std::less<>>;

/// Takes a word up to `stop` or a space, or all that is between quotes or brackets.
std::string take_item(std::string_view& text, char stop) {
  constexpr std::string_view kOpening = "\"'{[";
  constexpr std::string_view kClosing = "\"'}]";
  std::string item;
  char closing = 0;
  int depth = 0;
  for (; !text.empty(); text.remove_prefix(1)) {
    const char letter = text.front();
    if (letter == '\\' && text.size() > 1) {
      text.remove_prefix(1);
      item += text.front();
    } else if (depth > 0 && letter == closing) {
      --depth;
    } else if (depth > 0 && letter == '[' && closing == ']') {
      ++depth;
    } else if (depth == 0 && item.empty() && kOpening.find(letter) != kOpening.npos) {
      closing = kClosing[kOpening.find(letter)];
      depth = 1;
    } else if (depth == 0 && (letter == stop || letter == ' ' || letter == '\t')) {
      break;
    } else {
      item += letter == ',' && depth > 0 ? ' ' : letter;
    }
  }
  text = trim(text);
  return item;
}

/// The KEY=VALUE pairs of a frame's second line, by lower-case key. In plain XYZ it is free text.
Keys parse_keys(std::string_view line) {
  Keys keys;
  for (line = trim(line); !line.empty();) {
    const std::string key = lower_case(take_item(line, '='));
    if (!line.starts_with('=')) continue;
    line = trim(line.substr(1));
    keys[key] = take_item(line, ' ');
  }
  return keys;
}

std::optional<std::array<bool, 3>> read_pbc(const Keys& keys, const Lines& at) {
  if (!keys.contains("pbc")) return std::nullopt;
  const auto words = words_of(keys.at("pbc"));
  std::array<bool, 3> flags{};
  for (size_t axis = 0; axis < 3; ++axis) {
    const bool complete = words.size() == 1 || words.size() == 3;
    const std::string word = complete ? lower_case(words[axis % words.size()]) : "";
    flags[axis] = word == "t" || word == "true" || word == "1";
    if (!flags[axis] && word != "f" && word != "false" && word != "0") {
      at.refuse(fmt::format("pbc must be three of T and F, not {}", excerpt(keys.at("pbc"))));
    }
  }
  return flags;
}

std::array<double, 3> read_sides(const Keys& keys, const Lines& at) {
  std::array<double, 3> sides{};
  if (!keys.contains("lattice")) return sides;
  const auto words = words_of(keys.at("lattice"));
  if (words.size() != 9) at.refuse(fmt::format("Lattice has {} numbers, not 9", words.size()));
  for (size_t axis = 0; axis < 3; ++axis) sides[axis] = at.real(words[4 * axis], "Lattice");
  for (size_t k = 0; k < 9; ++k) {
    // A cell worked out from right angles has crumbs off its diagonal.
    const double crumb = 1e-9 * std::abs(sides[k / 3]);
    if (k % 4 == 0 || std::abs(at.real(words[k], "Lattice")) <= crumb) continue;
    at.refuse("Lattice is a skewed cell; its three vectors must lie along x, y and z");
  }
  return sides;
}

void read_box(const Keys& keys, const Lines& at, SettingMap& settings) {
  const std::array<double, 3> sides = read_sides(keys, at);
  const auto periodic = read_pbc(keys, at);
  const bool ours = keys.contains("walls") && keys.contains("dimensions");
  for (size_t axis = 0; axis < 3; ++axis) {
    const bool walled = ours && keys.at("walls").find("xyz"[axis]) != std::string::npos;
    const bool repeats = periodic ? (*periodic)[axis] : sides[axis] != 0;
    if (sides[axis] < 0 || (sides[axis] == 0 && (repeats || walled))) {
      at.refuse(
          fmt::format("the box needs a Lattice with a positive length along {}", "xyz"[axis]));
    }
    const char* boundary = repeats ? "periodic" : (walled ? "walls" : "open");
    settings[particles::kBoundaryKeys[axis]] = {boundary, at.place()};
    if (sides[axis] > 0) settings[particles::kSideKeys[axis]] = {sides[axis], at.place()};
  }
  if (ours) {
    settings["dimensions"] = {at.whole(keys.at("dimensions"), "dimensions"), at.place()};
  }
}

/// Where each property lies among a line's words.
class Properties {
 public:
  Properties(const Keys& keys, const Lines& at) : at_(at) {
    const bool declared = keys.contains("properties");
    const auto parts =
        split(declared ? std::string_view(keys.at("properties")) : "species:S:1:pos:R:3", ':');
    if (parts.size() % 3 != 0) at.refuse("Properties must be a list of NAME:TYPE:COUNT");
    for (size_t k = 0; k < parts.size(); k += 3) {
      const auto width = static_cast<size_t>(at.whole(parts[k + 2], "a property's count"));
      if (width > kMostWidth) at.refuse(fmt::format("a property cannot have {} values", width));
      spans_[lower_case(parts[k])] = {words_, width};
      words_ += width;
    }
    exact_ = declared;
  }

  /// The first word of the first of these that the file has.
  [[nodiscard]] std::optional<size_t> find(std::initializer_list<const char*> names,
                                           size_t width) const {
    for (const char* name : names) {
      if (!spans_.contains(name)) continue;
      const auto [first, actual] = spans_.at(name);
      if (actual == width) return first;
      at_.refuse(fmt::format("the property {} must have {} values, not {}", name, width, actual));
    }
    return std::nullopt;
  }

  /// Plain XYZ may have further words, which mean nothing in particular.
  void check(size_t words, const Lines& at) const {
    if (words == words_ || (words > words_ && !exact_)) return;
    at.refuse(fmt::format("a particle needs {} values{}, and this line has {}", words_,
                          exact_ ? "" : " (species, x, y, z)", words));
  }

 private:
  static constexpr size_t kMostWidth = 1 << 20;

  Lines at_;
  std::map<std::string, std::pair<size_t, size_t>> spans_;
  size_t words_ = 0;
  bool exact_ = false;
};

class SpeciesCodes {
 public:
  explicit SpeciesCodes(std::vector<std::string>& labels) : labels_(labels) {}

  uint32_t operator()(std::string_view word, const Lines& at) {
    std::string name(word);
    std::ranges::replace(name, '.', '_');  // A dot would split the species' keys.
    const auto [entry, added] = codes_.try_emplace(name, static_cast<uint32_t>(labels_.size()));
    if (!added) return entry->second;
    check_name(name, at.place());
    if (labels_.size() == particles::kMostSpecies) {
      at.refuse(fmt::format("there are more than {} species", particles::kMostSpecies));
    }
    labels_.push_back(name);
    return entry->second;
  }

 private:
  std::vector<std::string>& labels_;
  std::map<std::string, uint32_t> codes_;
};

void read_particles(const Properties& properties, const particles::Units& units, Lines& lines,
                    TableData& table) {
  struct Field {
    size_t word;
    std::span<float> values;
    const char* name;
  };
  std::vector<Field> fields;
  const auto take = [&](const char* name, uint32_t width, std::optional<size_t> first) {
    if (!first) return false;
    ColumnData& column = table.add<float>(name, width);
    for (uint32_t k = 0; k < width; ++k)
      fields.push_back({*first + k, column.plane<float>(k), name});
    return true;
  };
  if (!take("position", 3, properties.find({"pos"}, 3))) lines.refuse("Properties has no pos");
  take("charge", 1, properties.find({"initial_charges", "charges", "charge"}, 1));
  take("diameter", 1, properties.find({"diameters"}, 1));
  const bool weighed = take("mass", 1, properties.find({"masses", "mass"}, 1));
  const bool moving = take("velocity", 3, properties.find({"velo", "vel", "velocities"}, 3));
  const bool as_momenta =
      !moving && weighed && take("velocity", 3, properties.find({"momenta"}, 3));
  const auto named = properties.find({"species_name", "species"}, 1);

  ColumnData& species = table.add<uint32_t>("species");
  SpeciesCodes code_of(species.labels);
  for (Index row = 0; row < table.rows; ++row) {
    const auto words = words_of(lines.next());
    properties.check(words.size(), lines);
    species.plane<uint32_t>()[row] = code_of(named ? words[*named] : "X", lines);
    for (const Field& field : fields) {
      field.values[row] = static_cast<float>(lines.real(words[field.word], field.name));
    }
  }
  for (uint32_t axis = 0; as_momenta && axis < 3; ++axis) {
    const auto along = table.column("velocity").plane<float>(axis);
    std::ranges::transform(along, table.column("mass").plane<float>(), along.begin(),
                           [&](float momentum, float mass) {
                             return momentum / mass / static_cast<float>(ase_speed_of_unit(units));
                           });
  }
}

/// Passes over a frame, which proves that the file is as long as the frame claims.
void skip_frame(Lines& lines) {
  const int64_t count = lines.whole(trim(lines.next()), "the number of particles");
  const Lines start = lines;
  if (count > static_cast<int64_t>(particles::kMostParticles)) {
    start.refuse(fmt::format("{} particles are more than a world can hold", count));
  }
  lines.next();
  for (int64_t row = 0; row < count; ++row) {
    if (!trim(lines.next()).empty()) continue;
    lines.refuse(fmt::format("the frame at {} has {} particles, but only {} follow", start.place(),
                             count, row));
  }
}

}  // namespace

Snapshot parse_xyz(std::string_view text, const std::string& name, const Scene& scene,
                   std::vector<std::string>& notices) {
  Lines lines(text, name);
  lines.skip_blank();
  Lines frame = lines;
  do {
    frame = lines;
    skip_frame(lines);
  } while (lines.skip_blank());

  Snapshot imported;
  const int64_t count = frame.whole(trim(frame.next()), "the number of particles");
  imported.scene.settings["count"] = {count, frame.place()};
  const Keys keys = parse_keys(frame.next());
  read_box(keys, frame, imported.scene.settings);
  if (keys.contains("units"))
    note_other_units(units_named_in("units " + keys.at("units")), name, scene, notices);
  read_particles(Properties(keys, frame), units_of(scene), frame,
                 imported.add("particles", static_cast<Index>(count)));
  return imported;
}

}  // namespace biotope
