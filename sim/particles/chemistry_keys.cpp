#include "sim/particles/chemistry_keys.hpp"

#include <numbers>

#include <fmt/format.h>

#include "sim/particles/name_lists.hpp"

namespace biotope::particles {
namespace {

void declare_contact(Parameters& parameters, const std::string& table, uint32_t index,
                     ContactPairs& contacts) {
  const auto number = [&](const char* key, double fallback, double least, const char* unit,
                          const char* help) {
    float value = 0;
    parameters.bind(value, table + key, fallback, help,
                    {.min = least, .max = kMostDiameter, .unit = unit});
    return value;
  };
  const float diameter = number("diameter", 1, 0, "length", "Of the WCA core");
  const float strength = number("strength", 1, 0, "energy", "Of the WCA core");
  const float depth = number("well_depth", 0, 0, "energy", "Of the attraction; 0 for none");
  const float width = number("well_width", 1.6, 1e-3, "length", "Of the attraction");
  contacts.twice_diameter[index] = 2 * diameter;
  contacts.core[index] = std::sqrt(48 * strength) / 64;
  contacts.hollow[index] = std::sqrt(48 * strength) / 2;
  contacts.end[index] = kWcaEnd * diameter + (depth > 0 ? width : 0);
  contacts.per_width[index] = 1 / width;
  contacts.middle[index] = -kWcaEnd * diameter / width - 0.5F;
  contacts.depth[index] = depth;
}

/// Groups the species into kinds, and notes how far each one's contacts reach.
void sort_into_kinds(const Parameters& parameters, const std::string& last_key,
                     const std::vector<uint32_t>& between, Settings& settings) {
  ContactPairs& contacts = *settings.contacts;
  const size_t count = settings.species.size();
  const auto row = [&](size_t code) { return std::span(between).subspan(code * count, count); };
  std::vector<size_t> firsts;  // Of each kind.
  for (size_t code = 0; code < count; ++code) {
    const auto alike = [&](size_t first) { return std::ranges::equal(row(first), row(code)); };
    const auto kind = static_cast<size_t>(std::ranges::find_if(firsts, alike) - firsts.begin());
    if (kind == firsts.size()) firsts.push_back(code);
    Element& element = settings.species[code].element;
    element.kind = static_cast<float>(kind);
    element.has_usual_core = std::ranges::count(row(code), 0U) > 0;
    for (const uint32_t contact : row(code)) {
      element.extent = std::max(element.extent, contacts.end[contact] / 2);
    }
  }
  if (firsts.size() > kMostKinds) {
    parameters.refuse(last_key, fmt::format("makes {} groups of species with different contacts, "
                                            "and the most is {}",
                                            firsts.size(), kMostKinds));
  }
  for (size_t a = 0; a < firsts.size(); ++a) {
    for (size_t b = 0; b < firsts.size(); ++b)
      contacts.rows[a] |= row(firsts[a])[firsts[b]] << 4 * b;
  }
}

void declare_bond(Parameters& parameters, const std::string& table, bool forms, BondLaw& law) {
  parameters.bind(law.style, table + "style", "harmonic",
                  "A spring, or one that cannot pass its length",
                  {.choices = {"harmonic", "fene"}});
  parameters.bind(law.stiffness, table + "stiffness", 100, "The k of k/2 (r - length)^2",
                  {.min = 0, .max = 1e9, .unit = "energy / area"});
  const bool fene = law.style == BondStyle::kFene;
  const auto distance = [&](float& field, const char* key, double fallback, const char* help,
                            const char* follows) {
    parameters.bind(field, table + key, fallback, help,
                    {.min = 0, .max = 10 * kMostDiameter, .unit = "length", .follows = follows});
  };
  distance(law.length, "length", fene ? 1.5 : 1, "At rest, or the longest for FENE",
           "style: 1, or 1.5 for FENE");
  if (fene && law.length < 1e-3F) parameters.refuse(table + "length", "must be at least 0.001");
  distance(law.forms_at, "forms_at", forms ? (fene ? 0.75 : 1.15) * law.length : 0,
           "Atoms that it joins bond when this close", "joins and length");
  distance(law.breaks_at, "breaks_at", 0, "It breaks beyond this; 0 for never", "");
  if (law.breaks_at > 0 && law.breaks_at <= law.forms_at) {
    parameters.refuse(table + "breaks_at", "must be above forms_at");
  }
  parameters.bind(law.is_axis, table + "axis", false,
                  "Whether nematic_order measures these bonds' directions");
}

void declare_angles(Parameters& parameters, Settings& settings) {
  for (const std::string& name : parameters.entries("angle")) {
    AngleLaw& law = settings.angles.emplace_back(AngleType{name}).law;
    const std::string table = "angle." + name + '.';
    parameters.bind(law.stiffness, table + "stiffness", 20, "The k of k/2 (theta - rest)^2",
                    {.min = 0, .max = 1e9, .unit = "energy / radian^2"});
    double degrees = 0;
    parameters.bind(degrees, table + "degrees", 180, "At rest", {.min = 0, .max = 180});
    settings.angles.back().types = declare_type_numbers(parameters, table);
    law.radians = static_cast<float>(degrees * std::numbers::pi / 180);
    if (settings.angles.size() <= kMostAngleTypes) continue;
    parameters.refuse(table + "degrees", fmt::format("is beyond {} angle types", kMostAngleTypes));
  }
}

void declare_elements(Parameters& parameters, Settings& settings) {
  double polarity = 0;
  parameters.bind(polarity, "polarity", 0.25,
                  "That a bond moves, for each unit of electronegativity",
                  {.min = 0, .max = 10, .unit = "charge"});
  for (Species& species : settings.species) {
    const std::string table = "species." + species.name + '.';
    Element& element = species.element;
    parameters.bind(element.valence, table + "valence", 0, "The most bonds that an atom can have",
                    {.max = kMostValence});
    double electronegativity = 0;
    parameters.bind(electronegativity, table + "electronegativity", 0,
                    "A bond's higher end turns negative", {.min = -10, .max = 10});
    constexpr double kChargeUnit = 0x1p-12;
    element.pull =
        static_cast<float>(std::round(polarity * electronegativity / kChargeUnit) * kChargeUnit);
    std::string angle;
    parameters.bind(angle, table + "angle", "",
                    "The angle type between the bonds that such an atom gains");
    if (angle.empty()) continue;
    element.angle = 1 + index_of(settings.angles, angle, "angle", parameters, table + "angle");
  }
}

}  // namespace

Numbers declare_type_numbers(Parameters& parameters, const std::string& table) {
  Numbers types;
  parameters.bind(types, table + "lammps_type", Numbers{},
                  "Its number in data files, as the one that it came from had it",
                  {.min = 1, .max = kMostTypeNumber});
  if (std::ranges::all_of(types, [](double type) { return type == std::floor(type); }))
    return types;
  parameters.refuse(table + "lammps_type", "must be whole");
}

void declare_contacts(Parameters& parameters, Settings& settings) {
  ContactPairs contacts{settings.law};
  contacts.core[0] = settings.law.core_root / 64;
  SpeciesPairs pairs(parameters, settings.species);
  std::string key;
  uint32_t index = 0;
  for (const std::string& name : parameters.entries("contact")) {
    const std::string table = "contact." + name + '.';
    std::string between;
    key = table + "between";
    parameters.bind(between, key, "*:*", "Pairs of species, as \"head:* tail:tail\"");
    if (++index == kMostContacts) {
      parameters.refuse(key, fmt::format("is beyond the {} contacts a scene may have", index - 1));
    }
    pairs.claim(key, between, index);
    declare_contact(parameters, table, index, contacts);
  }
  if (pairs.owners().empty()) return;
  settings.contacts = contacts;
  sort_into_kinds(parameters, key, pairs.owners(), settings);
}

void declare_bonds(Parameters& parameters, Settings& settings) {
  declare_angles(parameters, settings);
  declare_elements(parameters, settings);
  if (!parameters.entries("rule").empty() && parameters.entries("bond").empty())
    parameters.preset("bond.plain.length", 1.0);
  SpeciesPairs pairs(parameters, settings.species);
  for (const std::string& name : parameters.entries("bond")) {
    const std::string table = "bond." + name + '.';
    BondLaw& law = settings.bonds.emplace_back(BondType{name}).law;
    std::string joins;
    parameters.bind(joins, table + "joins", "",
                    "Pairs of species that react to form it, as \"O:H C:*\"");
    if (settings.bonds.size() > kMostBondTypes) {
      parameters.refuse(table + "joins", fmt::format("is beyond {} bond types", kMostBondTypes));
    }
    pairs.claim(table + "joins", joins, static_cast<uint32_t>(settings.bonds.size()));
    const bool forms = !words_of(joins).empty();
    declare_bond(parameters, table, forms, law);
    settings.bonds.back().types = declare_type_numbers(parameters, table);
    if (!forms) law.forms_at = 0;
  }
  settings.joins = pairs.owners();
  parameters.bind(settings.exclusion, "exclude", "none",
                  "Who feels no pair force: bonded atoms, or also those two bonds apart",
                  {.choices = {"none", "bonds", "angles"}});
  if (settings.exclusion != Exclusion::kNone && settings.law.cutoff == Cutoff::kNone) {
    parameters.refuse("exclude", "works through neighbour lists, so needs a cutoff");
  }
  parameters.bind(settings.reaction_every, "reaction_every", 20,
                  "Between rounds of reactions; 0 for none",
                  {.max = 1e9, .unit = "steps", .live = true});
}

void declare_membrane(Parameters& parameters, Settings& settings) {
  std::string name;
  parameters.bind(name, "membrane", "",
                  "The species, such as lipids' tails, whose closed surfaces `vesicles` counts");
  if (name.empty()) return;
  if (settings.bonds.empty()) parameters.refuse("membrane", "needs a scene with bonds");
  MembraneGrid grid{index_of(settings.species, name, "species", parameters, "membrane")};
  constexpr double kMostCells = 1 << 25;
  double cells = 1;
  for (int axis = 0; axis < settings.box.dimensions; ++axis) {
    if (settings.box.boundary[axis] == Boundary::kOpen)
      parameters.refuse(
          "membrane",
          fmt::format("needs a closed or periodic box, and boundary_{} is open", "xyz"[axis]));
    const double along = std::round(settings.box.length[axis] /
                                    std::max(settings.species[grid.species].diameter, 1e-6F));
    cells *= std::max(along, 4.0);
    if (cells > kMostCells) {
      parameters.refuse("membrane",
                        "needs a box of at most 2^25 cubes of that species' diameter; "
                        "lower count, or raise density");
    }
    grid.cells[axis] = std::max(static_cast<int>(along), 4);
  }
  settings.membrane = grid;
}

}  // namespace biotope::particles
