// A molecule's atoms, bonds and angles are numbered entries of the scene, each with the line that
// it came from, so a saved scene needs no other file.
#include <array>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "sim/particles/chemistry_keys.hpp"
#include "sim/particles/name_lists.hpp"

namespace biotope::particles {
namespace {

/// In one of each of a scene's chains together: a short sequence can stand for very many.
constexpr size_t kMostChainAtoms = 100000;

/// Of the last of `atoms`.
void give_state(uint32_t state, Atoms& atoms, Settings& settings) {
  settings.rule_book.states = std::max(settings.rule_book.states, state + 1);
  if (state != settings.species[atoms.species.back()].state)
    atoms.structure.states.push_back({atoms.count() - 1, state});
}

uint32_t bonds_at(const Structure& structure, Index atom) {
  return static_cast<uint32_t>(std::ranges::count_if(
      structure.bonds, [&](const Bond& bond) { return bond.from == atom || bond.to == atom; }));
}

class MoleculeKeys {
 public:
  MoleculeKeys(Parameters& parameters, Settings& settings, Molecule& molecule)
      : parameters_(parameters),
        settings_(settings),
        atoms_(molecule.atoms),
        table_("molecule." + molecule.name + '.') {}

  void declare() {
    for_each_entry("atoms", [&](const std::string& entry) { declare_atom(entry); });
    partners_.resize(atoms_.count());
    for_each_entry("bonds", [&](const std::string& entry) { declare_bond(entry); });
    for_each_entry("angles", [&](const std::string& entry) { declare_angle(entry); });
  }

 private:
  template <class Declare>
  void for_each_entry(const char* list, const Declare& declare_entry) {
    if (parameters_.is_listing()) return declare_entry(table_ + list + ".N.");
    const size_t count = parameters_.entries(table_ + list).size();
    for (size_t k = 1; k <= count; ++k) declare_entry(fmt::format("{}{}.{}.", table_, list, k));
  }

  template <class Named>
  uint32_t named(const std::string& key, const std::vector<Named>& among, const char* what,
                 const char* help) {
    std::string name;
    parameters_.bind(name, key, "", help);
    return index_of(among, name, what, parameters_, key);
  }

  /// Empty in a listing.
  std::vector<Index> members(const std::string& key, size_t count, const char* help) {
    Numbers numbers;
    parameters_.bind(numbers, key, Numbers{}, help);
    if (parameters_.is_listing()) return {};
    if (numbers.size() != count) parameters_.refuse(key, fmt::format("must list {} atoms", count));
    std::vector<Index> atoms;
    for (const double number : numbers) {
      if (number < 1 || number > atoms_.count() || std::floor(number) != number) {
        parameters_.refuse(
            key, fmt::format("names a missing atom; there are {}, counted from 1", atoms_.count()));
      }
      if (std::ranges::count(numbers, number) > 1) parameters_.refuse(key, "names an atom twice");
      atoms.push_back(static_cast<Index>(number) - 1);
    }
    return atoms;
  }

  [[nodiscard]] bool bonded(Index a, Index b) const {
    return std::ranges::count(partners_[a], b) > 0;
  }

  void declare_atom(const std::string& entry) {
    atoms_.species.push_back(named(entry + "element", settings_.species, "element", "A species"));
    Numbers at;
    parameters_.bind(at, entry + "at", Numbers{0, 0, 0}, "Where it is in the molecule",
                     {.min = -1e6, .max = 1e6, .unit = "length"});
    if (at.size() == 2) at.push_back(0);
    if (at.size() != 3) parameters_.refuse(entry + "at", "must be [x, y] or [x, y, z]");
    if (settings_.box.dimensions == 2 && at[2] != 0) {
      parameters_.refuse(entry + "at", "must have z = 0 in two dimensions");
    }
    atoms_.positions.emplace_back(at[0], at[1], at[2]);
    uint32_t state = 0;
    parameters_.bind(state, entry + "state",
                     int64_t{settings_.species[atoms_.species.back()].state}, "That it starts in",
                     {.max = kMostStates - 1, .follows = "its species' state"});
    give_state(state, atoms_, settings_);
  }

  void declare_bond(const std::string& entry) {
    const std::string key = entry + "atoms";
    const auto ends = members(key, 2, "The two that it joins, counted from 1");
    const uint32_t type = named(entry + "type", settings_.bonds, "bond type", "Its bond.NAME");
    if (ends.empty()) return;
    if (bonded(ends[0], ends[1])) parameters_.refuse(key, "repeats a bond");
    for (const size_t end : {0, 1}) {
      const Species& species = settings_.species[atoms_.species[ends[end]]];
      partners_[ends[end]].push_back(ends[1 - end]);
      if (partners_[ends[end]].size() <= species.element.valence) continue;
      parameters_.refuse(key, fmt::format("gives atom {} too many bonds: {} has a valence of {}",
                                          ends[end] + 1, species.name, species.element.valence));
    }
    atoms_.structure.bonds.push_back({ends[0], ends[1], type});
  }

  void declare_angle(const std::string& entry) {
    const auto three = members(entry + "atoms", 3, "Its three, with the corner in the middle");
    const uint32_t type = named(entry + "type", settings_.angles, "angle type", "Its angle.NAME");
    if (three.empty()) return;
    if (!bonded(three[1], three[0]) || !bonded(three[1], three[2])) {
      parameters_.refuse(entry + "atoms", "must have a middle atom that is bonded to both others");
    }
    if (!corners_.insert({min(three[0], three[2]), three[1], max(three[0], three[2])}).second) {
      parameters_.refuse(entry + "atoms", "repeats an angle");
    }
    atoms_.structure.angles.push_back({three[0], three[1], three[2], type});
  }

  Parameters& parameters_;
  Settings& settings_;
  Atoms& atoms_;
  std::string table_;
  std::vector<std::vector<Index>> partners_;
  std::set<std::array<Index, 3>> corners_;
};

/// A word of a sequence: a molecule's name, or one atom as "species:state".
Molecule part_named(std::string_view name, const Parameters& parameters, Settings& settings,
                    const std::string& key) {
  const size_t colon = name.find(':');
  if (colon == std::string_view::npos)
    return settings.molecules[index_of(settings.molecules, name, "molecule", parameters, key)];
  const uint32_t species =
      index_of(settings.species, name.substr(0, colon), "species", parameters, key);
  Molecule part{std::string(name), {{species}, {Vec3(0)}, {}}, 1};
  give_state(parse_state(name.substr(colon + 1), parameters, key), part.atoms, settings);
  return part;
}

/// Strings molecules along x by their link atoms, turning every other one over.
Atoms make_chain(const Parameters& parameters, Settings& settings, const std::string& key,
                 const std::string& sequence, size_t most_atoms) {
  Atoms chain;
  Index last = kNoAtom;
  float side = 1;
  const std::vector<std::string_view> names = words_of(sequence);
  for (size_t k = 0; k < names.size(); ++k) {
    const std::string_view name = names[k];
    const Molecule part = part_named(name, parameters, settings, key);
    if (part.link == 0) parameters.refuse(key, fmt::format("names {}, which has no link", name));
    if (chain.count() + part.atoms.count() > most_atoms) {
      parameters.refuse(key,
                        fmt::format("takes the scene's chains beyond {} atoms", kMostChainAtoms));
    }
    const Index link = chain.count() + part.link - 1;
    const uint32_t species = part.atoms.species[part.link - 1];
    uint32_t type = 0;
    Vec3 at(0);
    if (last != kNoAtom) {
      type = settings.backbone ? *settings.backbone + 1
                               : settings.bond_between(chain.species[last], species);
      if (type == 0)
        parameters.refuse(key, "needs a bond type that joins its link atoms, or a backbone");
      const BondLaw& law = settings.bonds[type - 1].law;
      at.x = chain.positions[last].x + law.length * (law.style == BondStyle::kFene ? 0.67F : 1);
    }
    std::vector<Vec3> positions = part.atoms.positions;
    const Vec3 origin = positions[part.link - 1];
    for (Vec3& position : positions) position = at + (position - origin) * Vec3(1, side, side);
    chain.append(part.atoms, positions);
    if (last != kNoAtom) chain.structure.bonds.push_back({last, link, type - 1, true});
    const uint32_t neighbours = (k > 0 ? 1 : 0) + (k + 1 < names.size() ? 1 : 0);
    if (bonds_at(part.atoms.structure, part.link - 1) + neighbours >
        settings.species[species].element.valence) {
      parameters.refuse(key, "needs more valence in its link atoms");
    }
    last = link;
    side = -side;
  }
  return chain;
}

void declare_amount(Parameters& parameters, const std::string& table, Molecule& molecule) {
  parameters.bind(molecule.count, table + "count", 0,
                  "A fixed number of such molecules, taken before shares", {.max = kMostParticles});
  parameters.bind(molecule.share, table + "share", molecule.count > 0 ? 0 : 1,
                  "Its weight in sharing out the other atoms",
                  {.min = 0, .max = 1e12, .follows = "its count: 1 if that is 0, else 0"});
  parameters.bind(molecule.place, table + "place", "scattered",
                  "In a closed bilayer, inside that, or anywhere",
                  {.choices = {"shell", "inside", "scattered"}});
}

}  // namespace

void declare_molecules(Parameters& parameters, Settings& settings) {
  std::vector<std::string> sequences;
  for (const std::string& name : parameters.entries("molecule")) {
    const std::string table = "molecule." + name + '.';
    Molecule molecule{name};
    std::string file;
    parameters.bind(file, table + "file", "",
                    "A built-in molecule or a file, which gives the keys below");
    declare_amount(parameters, table, molecule);
    parameters.bind(sequences.emplace_back(), table + "sequence", "",
                    "Other molecules, or atoms as species:state, to be linked in a chain");
    MoleculeKeys(parameters, settings, molecule).declare();
    parameters.bind(
        molecule.link, table + "link", 0, "The atom by which it joins a chain; 0 for none",
        {.max = static_cast<double>(molecule.atoms.count()), .max_follows = "its atoms"});
    if (words_of(sequences.back()).empty() == (molecule.atoms.count() == 0)) {
      parameters.refuse(table + "sequence",
                        "must be given if the molecule has no file or atoms, "
                        "and only then");
    }
    settings.molecules.push_back(std::move(molecule));
  }
  size_t room = kMostChainAtoms;
  for (size_t k = 0; k < sequences.size(); ++k) {
    Molecule& molecule = settings.molecules[k];
    if (molecule.atoms.count() > 0) continue;
    const std::string key = "molecule." + molecule.name + ".sequence";
    molecule.atoms = make_chain(parameters, settings, key, sequences[k], room);
    room -= molecule.atoms.count();
  }
  parameters.bind(settings.shell_area, "shell_area", 1.2,
                  "For each molecule in a layer of the shell",
                  {.min = 1e-3, .max = 1e8, .unit = "area"});
}

}  // namespace biotope::particles
