#include <array>
#include <map>
#include <optional>

#include <fmt/format.h>

#include "host/io/limits.hpp"
#include "host/io/lines.hpp"
#include "host/io/particles/elements.hpp"
#include "host/io/particles/named_units.hpp"
#include "host/io/particles/xyz.hpp"
#include "host/io/particles/xyz_comment.hpp"
#include "sim/engine/text.hpp"
#include "sim/particles/settings.hpp"

namespace biotope {
namespace {

using namespace xyz;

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

/// Gives each species that a file names a code, and the name that it has in the scene.
class SpeciesCodes {
 public:
  enum class Naming : uint8_t {
    kExact,          ///< As Biotope writes them.
    kTypes,          ///< A number is a type's.
    kAtomicNumbers,  ///< A number is an element's.
  };

  SpeciesCodes(const Scene& scene, Naming naming, std::vector<std::string>& labels)
      : known_(scene.entries("species")), naming_(naming), labels_(labels) {}

  uint32_t operator()(std::string_view word, const Lines& at) {
    if (const auto found = codes_.find(word); found != codes_.end()) return found->second;
    const std::string name = name_of(std::string(word));
    check_name(name, at.place());
    if (name != word) renamed_.push_back(fmt::format("{} is {}", word, name));
    const auto code = static_cast<uint32_t>(std::ranges::find(labels_, name) - labels_.begin());
    if (code == particles::kMostSpecies) {
      at.refuse(fmt::format("there are more than {} species", particles::kMostSpecies));
    }
    if (code == labels_.size()) labels_.push_back(name);
    return codes_[std::string(word)] = code;
  }

  [[nodiscard]] const std::vector<std::string>& renamed() const { return renamed_; }

 private:
  [[nodiscard]] std::string name_of(std::string word) const {
    std::ranges::replace(word, '.', '_');  // A dot would split the species' keys.
    if (naming_ == Naming::kExact || std::ranges::binary_search(known_, word)) return word;
    const std::string_view symbol = element_symbol(parse_number<int64_t>(word).value_or(0));
    return species_called(naming_ == Naming::kAtomicNumbers && !symbol.empty() ? symbol : word,
                          known_);
  }

  std::vector<std::string> known_;
  Naming naming_;
  std::vector<std::string>& labels_;
  std::map<std::string, uint32_t, std::less<>> codes_;
  std::vector<std::string> renamed_;
};

class FrameReader {
 public:
  FrameReader(Lines lines, const std::string& name, const Scene& scene,
              std::vector<std::string>& notices)
      : lines_(lines), name_(name), scene_(scene), notices_(notices) {}

  Snapshot read() {
    const int64_t count = lines_.whole(trim(lines_.next()), "the number of particles");
    imported_.scene.settings["count"] = {count, lines_.place()};
    imported_.add("particles", static_cast<Index>(count));
    const std::string_view comment = lines_.next();
    const Keys keys = parse_keys(comment);
    read_box(keys, lines_, imported_.scene.settings);
    const std::array<double, 3> origin = read_origin(keys, lines_);
    if (keys.contains("units"))
      note_other_units(units_named_in("units " + keys.at("units")), name_, scene_, notices_);
    const Properties properties(keys, lines_);
    const bool as_momenta = choose_fields(properties, origin);
    // LAMMPS's dumps, and extended files, number their types.
    read_rows(properties,
              keys.contains("properties") || trim(comment).starts_with("Atoms. Timestep"));
    if (as_momenta) divide_by_masses();

    std::vector<std::string> defaults;
    if (!keys.contains("lattice")) defaults.emplace_back("no box, so space is open");
    if (table().find("velocity") == nullptr)
      defaults.emplace_back("no velocities, so all start at rest");
    if (!defaults.empty())
      notices_.push_back(fmt::format("{} has {}", name_, fmt::join(defaults, ", and ")));
    return std::move(imported_);
  }

 private:
  struct Field {
    size_t word;
    std::span<float> values;
    const char* name;
    double origin = 0;
  };

  TableData& table() { return imported_.tables.front(); }

  bool take(const char* name, uint32_t width, std::optional<size_t> first) {
    if (!first) return false;
    ColumnData& column = table().add<float>(name, width);
    for (uint32_t k = 0; k < width; ++k)
      fields_.push_back({*first + k, column.plane<float>(k), name});
    return true;
  }

  /// Returns whether the velocities are momenta as yet.
  bool choose_fields(const Properties& properties, const std::array<double, 3>& origin) {
    if (!take("position", 3, properties.find({"pos"}, 3))) lines_.refuse("Properties has no pos");
    for (size_t axis = 0; axis < 3; ++axis) fields_[axis].origin = origin[axis];
    take("charge", 1, properties.find({"initial_charges", "charges", "charge"}, 1));
    take("diameter", 1, properties.find({"diameters"}, 1));
    take("mass", 1, properties.find({"masses", "mass"}, 1));
    return !take("velocity", 3, properties.find({"velo", "vel", "velocities", "velocity"}, 3)) &&
           take("velocity", 3, properties.find({"momenta"}, 3));
  }

  void read_rows(const Properties& properties, bool numbers_are_types) {
    using Naming = SpeciesCodes::Naming;
    Naming naming = numbers_are_types ? Naming::kTypes : Naming::kAtomicNumbers;
    auto named = properties.find({"species_name", "species", "element", "symbols"}, 1);
    if (properties.find({"species_name"}, 1)) naming = Naming::kExact;
    if (const auto numbers = properties.find({"z", "numbers"}, 1); numbers && !named) {
      named = numbers;
      naming = Naming::kAtomicNumbers;
    }
    if (!named) named = properties.find({"type", "atom_types"}, 1);
    if (!named) notices_.push_back(name_ + " names no species, so all are X");
    const auto images = properties.find({"image"}, 3);
    ColumnData* image = images ? &table().add<int32_t>("image", 3) : nullptr;

    ColumnData& species = table().add<uint32_t>("species");
    SpeciesCodes code_of(scene_, naming, species.labels);
    for (Index row = 0; row < table().rows; ++row) {
      const auto words = words_of(lines_.next());
      properties.check(words.size(), lines_);
      species.plane<uint32_t>()[row] = code_of(named ? words[*named] : "X", lines_);
      for (const Field& field : fields_) {
        field.values[row] =
            static_cast<float>(lines_.real(words[field.word], field.name) - field.origin);
      }
      for (uint32_t axis = 0; image != nullptr && axis < 3; ++axis) {
        image->plane<int32_t>(axis)[row] = lines_.integer(words[*images + axis], "an image count");
      }
    }
    if (!code_of.renamed().empty())
      notices_.push_back(fmt::format("in {}, species {}", name_, listed(code_of.renamed())));
  }

  /// ASE writes masses only if they are unusual.
  std::vector<double> masses_of_species() {
    std::vector<double> masses;
    std::vector<std::string> standard;
    for (const std::string& species : table().column("species").labels) {
      const std::string key = "species." + species + ".mass";
      const bool given = scene_.settings.contains(key);
      masses.push_back(
          given ? parse_number<double>(to_text(scene_.settings.at(key).value)).value_or(1)
                : atomic_weight(species));
      if (masses.back() == 0) masses.back() = 1;
      if (given || !is_element_symbol(species)) continue;
      imported_.scene.settings[key] = {masses.back(), name_};
      standard.push_back(species);
    }
    if (!standard.empty())
      notices_.push_back(fmt::format("{} has momenta and no masses, so {} get their atomic weights",
                                     name_, listed(standard)));
    return masses;
  }

  void divide_by_masses() {
    const ColumnData* own = table().find("mass");
    const std::vector<double> masses = own == nullptr ? masses_of_species() : std::vector<double>{};
    const auto codes = table().column("species").plane<uint32_t>();
    const auto unit = static_cast<float>(ase_speed_of_unit(units_of(scene_)));
    for (uint32_t axis = 0; axis < 3; ++axis) {
      const auto along = table().column("velocity").plane<float>(axis);
      for (Index row = 0; row < table().rows; ++row) {
        along[row] =
            along[row] /
            (own != nullptr ? own->plane<float>()[row] : static_cast<float>(masses[codes[row]])) /
            unit;
      }
    }
  }

  Lines lines_;
  const std::string& name_;
  const Scene& scene_;
  std::vector<std::string>& notices_;
  Snapshot imported_;
  std::vector<Field> fields_;
};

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

std::vector<std::string_view> xyz_frames(std::string_view text, const std::string& name) {
  std::vector<std::string_view> frames;
  for (Lines lines(text, name); lines.skip_blank();) {
    const std::string_view from_here = lines.rest();
    skip_frame(lines);
    frames.push_back(from_here.substr(0, from_here.size() - lines.rest().size()));
  }
  return frames;
}

Snapshot parse_xyz(std::string_view text, const std::string& name, const Scene& scene,
                   std::vector<std::string>& notices) {
  Lines lines(text, name);
  lines.skip_blank();
  Lines frame = lines;
  do {
    frame = lines;
    skip_frame(lines);
  } while (lines.skip_blank());

  return FrameReader(frame, name, scene, notices).read();
}

}  // namespace biotope
