// Turns what a LAMMPS data file says into tables for set-up and keys for the scene.
#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <glm/glm.hpp>

#include "biotope/error.hpp"
#include "host/io/particles/elements.hpp"
#include "host/io/particles/lammps_data.hpp"
#include "host/io/particles/lammps_file.hpp"
#include "host/io/particles/lammps_pairs.hpp"
#include "host/io/particles/named_units.hpp"
#include "sim/engine/text.hpp"
#include "sim/particles/settings.hpp"

namespace biotope {
namespace {

using Types = std::map<int64_t, LammpsFile::Type>;
using Terms = std::vector<LammpsFile::Term>;

/// Fills a column of codes with the names of the items' types.
template <class Item>
void add_names(const char* column_name, const std::vector<Item>& items, const Types& types,
               size_t most, const std::string& file, TableData& table) {
  ColumnData& column = table.add<uint32_t>(column_name);
  std::map<std::string, uint32_t> codes;
  for (Index row = 0; row < table.rows; ++row) {
    const auto [entry, added] =
        codes.emplace(LammpsFile::name_of(types, items[row].type), codes.size());
    if (added) column.labels.push_back(entry->first);
    if (codes.size() > most) {
      throw InputError(fmt::format("{}: its {} have over {} types", file, table.name, most));
    }
    column.plane<uint32_t>()[row] = entry->second;
  }
}

class DataImporter {
 public:
  DataImporter(LammpsFile& file, const std::string& name, const Scene& scene,
               std::vector<std::string>& notices)
      : file_(file),
        name_(name),
        scene_(scene),
        notices_(notices),
        keys_(imported_.scene.settings) {}

  Snapshot make() {
    note_other_units(units_named_in(file_.title), name_, scene_, notices_);
    name_species();
    add_pair_coefficients(file_, parse_number<double>(in_scene("lj_cutoff")).value_or(0), keys_,
                          notices_);
    add_particles(add_box());
    check_structure();
    add_terms("bond", 2, file_.bonds, file_.bond_types);
    add_terms("angle", 3, file_.angles, file_.angle_types);
    note_guesses();
    if (!file_.other_sections.empty()) {
      notices_.push_back(
          fmt::format("not modelled, and so left out: {}", listed(file_.other_sections)));
    }
    return std::move(imported_);
  }

 private:
  [[nodiscard]] std::string in_scene(const std::string& key) const {
    return scene_.settings.contains(key) ? to_text(scene_.settings.at(key).value) : "";
  }

  /// Types of one name are one species only if their masses tell them apart again.
  void name_species() {
    const std::vector<std::string> known = scene_.entries("species");
    std::map<std::pair<std::string, Numbers>, int> uses;
    for (auto& [number, type] : file_.masses) {
      // What Biotope wrote is named exactly.
      if (file_.boundaries.empty()) type.name = species_called(type.name, known);
      ++uses[{type.name, type.numbers}];
    }
    for (auto& [number, type] : file_.masses) {
      if (!type.name.empty() && uses[{type.name, type.numbers}] > 1)
        type.name += fmt::format("_{}", number);
    }
  }

  void keep_number(const std::string& table, const Types& types, int64_t type) {
    if (type > particles::kMostTypeNumber) return;
    const std::string key =
        fmt::format("{}.{}.lammps_type", table, LammpsFile::name_of(types, type));
    std::get<Numbers>(keys_.try_emplace(key, Setting{Numbers{}}).first->second.value)
        .push_back(static_cast<double>(type));
  }

  void note_guesses() {
    std::vector<std::string> lacks;
    if (!file_.guessed_style.empty())
      lacks.push_back("no atom style, so it is taken for " + file_.guessed_style);
    if (!has_masses()) lacks.emplace_back("no masses, so those of the species stand");
    if (!file_.has_velocities) lacks.emplace_back("no velocities, so all start at rest");
    if (!lacks.empty() && !file_.atoms.empty())
      notices_.push_back(fmt::format("{} has {}", name_, fmt::join(lacks, "; ")));
    for (const auto& [remark, types] : remarks_)
      notices_.push_back(fmt::format("{}: {}", listed(types), remark));
  }

  [[nodiscard]] bool has_masses() const {
    return std::ranges::any_of(file_.masses,
                               [](const auto& type) { return !type.second.numbers.empty(); });
  }

  /// Returns the corner that becomes the origin.
  glm::dvec3 add_box() {
    if (file_.dimensions) keys_["dimensions"] = {*file_.dimensions, file_.box_place};
    const bool flat = file_.dimensions ? *file_.dimensions == 2 : in_scene("dimensions") == "2";
    glm::dvec3 origin(0);
    for (int axis = 0; axis < (flat ? 2 : 3); ++axis) {
      const std::string boundary = file_.boundaries.empty() ? "periodic" : file_.boundaries[axis];
      keys_[particles::kBoundaryKeys[axis]] = {boundary, file_.box_place};
      keys_[particles::kSideKeys[axis]] = {file_.high[axis] - file_.low[axis], file_.box_place};
      if (boundary != "open") origin[axis] = file_.low[axis];
    }
    return origin;
  }

  void add_particles(glm::dvec3 origin) {
    using Atom = LammpsFile::Atom;
    TableData& table = imported_.add("particles", static_cast<Index>(file_.atoms.size()));
    keys_["count"] = {int64_t{table.rows}};
    add_names("species", file_.atoms, file_.masses, particles::kMostSpecies, name_, table);
    const auto add = [&](const char* name, int width, const auto& value_of) {
      ColumnData& column = table.add<float>(name, width);
      for (int k = 0; k < width; ++k) {
        std::ranges::transform(file_.atoms, column.plane<float>(k).begin(), [&](const Atom& atom) {
          return static_cast<float>(value_of(atom, k));
        });
      }
    };
    add("position", 3, [&](const Atom& atom, int k) { return atom.position[k] - origin[k]; });
    add("velocity", 3, [](const Atom& atom, int k) { return atom.velocity[k]; });
    if (file_.has_charges) add("charge", 1, [](const Atom& atom, int) { return atom.charge; });
    if (std::ranges::any_of(file_.atoms,
                            [](const Atom& atom) { return atom.image != glm::ivec3(0); })) {
      ColumnData& image = table.add<int32_t>("image", 3);
      for (int k = 0; k < 3; ++k) {
        std::ranges::transform(file_.atoms, image.plane<int32_t>(k).begin(),
                               [&](const Atom& atom) { return atom.image[k]; });
      }
    }
    std::set<std::pair<double, int64_t>> by_mass;
    const bool weighed = has_masses();
    for (const Atom& atom : file_.atoms)
      by_mass.emplace(weighed ? file_.masses.at(atom.type).numbers[0] : 0, atom.type);
    for (const auto& [mass, type] : by_mass) keep_number("species", file_.masses, type);
    if (!weighed) return;
    add("mass", 1, [&](const Atom& atom, int) { return file_.masses.at(atom.type).numbers[0]; });
  }

  /// Also gives each species the valence that its atoms need.
  void check_structure() {
    const auto refuse = [](const LammpsFile::Term& term, const std::string& complaint) {
      throw InputError(fmt::format("{}: {}", term.place, complaint));
    };
    std::set<std::pair<Index, Index>> bonded;
    std::vector<int64_t> degrees(file_.atoms.size());
    for (const LammpsFile::Term& bond : file_.bonds) {
      const auto [a, b, unused] = bond.atoms;
      if (a == b) refuse(bond, "this bonds an atom to itself");
      if (!bonded.emplace(std::minmax(a, b)).second) refuse(bond, "these atoms are bonded already");
      for (const Index atom : {a, b}) {
        if (++degrees[atom] > particles::kMostValence) {
          refuse(bond, fmt::format("an atom can have at most {} bonds", particles::kMostValence));
        }
        const std::string key =
            fmt::format("species.{}.valence", file_.atom_type_name(file_.atoms[atom].type));
        const int64_t given = parse_number<int64_t>(in_scene(key)).value_or(0);
        const int64_t so_far = keys_.contains(key) ? std::get<int64_t>(keys_[key].value) : given;
        if (degrees[atom] > so_far) keys_[key] = {degrees[atom], bond.place};
      }
    }
    std::set<std::array<Index, 3>> corners;
    for (const LammpsFile::Term& angle : file_.angles) {
      const auto [a, corner, b] = angle.atoms;
      if (a == b || !bonded.contains(std::minmax(a, corner)) ||
          !bonded.contains(std::minmax(b, corner))) {
        refuse(angle, "an angle must lie along two bonds");
      }
      if (!corners.insert({std::min(a, b), corner, std::max(a, b)}).second) {
        refuse(angle, "these atoms have an angle already");
      }
    }
  }

  void add_terms(const std::string& of, uint32_t width, const Terms& terms, const Types& types) {
    if (terms.empty()) return;
    TableData& table = imported_.add(of + 's', static_cast<Index>(terms.size()));
    add_names("type", terms, types,
              of == "bond" ? particles::kMostBondTypes : particles::kMostAngleTypes, name_, table);
    ColumnData& atoms = table.add<Index>("atoms", width);
    std::map<int64_t, std::pair<double, double>> measured;  // A sum and a count.
    for (Index row = 0; row < table.rows; ++row) {
      for (uint32_t k = 0; k < width; ++k) atoms.plane<Index>(k)[row] = terms[row].atoms[k];
      measured[terms[row].type].first += size_of_term(terms[row], width);
      ++measured[terms[row].type].second;
    }
    const std::vector<std::string> known = scene_.entries(of);
    for (const auto& [type, sizes] : measured) {
      const std::string name = LammpsFile::name_of(types, type);
      keep_number(of, types, type);
      if (types.contains(type) && add_coefficients(of, name, types.at(type))) continue;
      if (std::ranges::binary_search(known, name)) continue;
      const char* rest = of == "bond" ? "length" : "degrees";
      keys_[fmt::format("{}.{}.{}", of, name, rest)] = {sizes.first / sizes.second};
      remarks_
          ["no coefficients that are modelled, so harmonic about the mean size in the file; set "
           "the stiffness"]
              .push_back(fmt::format("{}.{}", of, name));
    }
  }

  /// A bond's length, or an angle in degrees.
  [[nodiscard]] double size_of_term(const LammpsFile::Term& term, uint32_t width) const {
    const auto arm = [&](size_t end) {
      const glm::dvec3 sides = file_.high - file_.low;
      const glm::dvec3 apart =
          file_.atoms[term.atoms[end]].position - file_.atoms[term.atoms[1]].position;
      return apart - sides * glm::round(apart / sides);
    };
    if (width == 2) return glm::length(arm(0));
    return glm::degrees(
        std::atan2(glm::length(glm::cross(arm(0), arm(2))), glm::dot(arm(0), arm(2))));
  }

  bool add_coefficients(const std::string& of, const std::string& name,
                        const LammpsFile::Type& type) {
    const auto set = [&](const char* key, Value value) {
      keys_[fmt::format("{}.{}.{}", of, name, key)] = {std::move(value), type.place};
    };
    const bool fene = of == "bond" && type.style == "fene" && type.numbers.size() == 4;
    const bool harmonic =
        (type.style == "harmonic" || type.style.empty()) && type.numbers.size() == 2;
    if (!fene && !harmonic) return false;
    if (type.style.empty())
      remarks_["no style is named, so taken to be harmonic"].push_back(
          fmt::format("{}.{}", of, name));
    if (fene && type.numbers[2] != 0)
      remarks_["FENE's own core is left out; a contact gives one"].push_back(
          fmt::format("{}.{}", of, name));
    // LAMMPS's harmonic terms have no factor of one half.
    set("stiffness", type.numbers[0] * (fene ? 1 : 2));
    set(of == "bond" ? "length" : "degrees", type.numbers[1]);
    if (of == "bond") set("style", std::string(fene ? "fene" : "harmonic"));
    return true;
  }

  LammpsFile& file_;
  const std::string& name_;
  const Scene& scene_;
  std::vector<std::string>& notices_;
  Snapshot imported_;
  SettingMap& keys_;
  std::map<std::string, std::vector<std::string>>
      remarks_;  ///< Each with the types that it is about.
};

}  // namespace

Snapshot parse_lammps_data(std::string_view text, const std::string& name, const Scene& scene,
                           std::vector<std::string>& notices) {
  LammpsFile file = LammpsFile::parse(text, name);
  return DataImporter(file, name, scene, notices).make();
}

}  // namespace biotope
