#include "sim/particles/force_keys.hpp"

#include "sim/particles/name_lists.hpp"

namespace biotope::particles {
namespace {

void declare_coefficients(Parameters& parameters, const std::string& table, double sigma,
                          const char* sigma_follows, LennardJonesCoefficients& coefficients) {
  parameters.bind(coefficients.sigma, table + "sigma", sigma, "Where the Lennard-Jones energy is 0",
                  {.min = 0, .max = kMostDiameter, .unit = "length", .follows = sigma_follows});
  parameters.bind(coefficients.epsilon, table + "epsilon", 1, "The depth of the Lennard-Jones well",
                  {.min = 0, .max = 1e6, .unit = "energy"});
}

void declare_lennard_jones(Parameters& parameters, Settings& settings) {
  parameters.bind(settings.lj_cutoff, "lj_cutoff", 0,
                  "Above 0, Lennard-Jones replaces the core, and reaches this far",
                  {.min = 0, .max = kMostDiameter, .unit = "length"});
  parameters.bind(settings.lj_shift, "lj_shift", false,
                  "Whether its energy is shifted to 0 at lj_cutoff");
  parameters.bind(settings.mixing, "mixing", "geometric",
                  "How two species' sigma and epsilon combine, as in LAMMPS",
                  {.choices = {"geometric", "arithmetic", "sixthpower", "lorentz-berthelot"}});
  for (Species& species : settings.species) {
    declare_coefficients(parameters, "species." + species.name + '.', species.diameter,
                         "its diameter", species.lennard_jones);
  }
}

void declare_table(Parameters& parameters, const std::string& table, PairType& pair) {
  std::string file;
  parameters.bind(file, table + "table", "",
                  "A LAMMPS table or a CSV file, read into r, energy and force");
  std::string keyword;
  parameters.bind(keyword, table + "keyword", "",
                  "Which section of a LAMMPS table, if it has several");
  const auto column = [&](Numbers& values, const char* name, double least, double most,
                          const char* unit, const char* help) {
    parameters.bind(values, table + name, Numbers{}, help,
                    {.min = least, .max = most, .unit = unit});
    if (values.size() == pair.r.size()) return;
    parameters.refuse(table + name, fmt::format("must have {} values, as r has", pair.r.size()));
  };
  constexpr double kMost = 1e30;
  column(pair.r, "r", 0, kMostDiameter, "length", "Rising; the last is the cutoff");
  column(pair.energy, "energy", -kMost, kMost, "energy", "At each r");
  column(pair.force, "force", -kMost, kMost, "energy / length", "At each r, repulsive positive");
  if (pair.r.empty() && !file.empty()) parameters.refuse(table + "table", "has not been read");
  if (pair.r.size() == 1 || pair.r.size() > kMostTableRows) {
    parameters.refuse(table + "r", fmt::format("must have 2 to {} values", kMostTableRows));
  }
  const auto too_close = [](double low, double high) { return high - low < 1e-9; };
  if (std::ranges::adjacent_find(pair.r, too_close) != pair.r.end()) {
    parameters.refuse(table + "r", "must rise from each value to the next");
  }
}

void declare_pairs(Parameters& parameters, Settings& settings) {
  SpeciesPairs owners(parameters, settings.species);
  size_t tables = 0;
  for (const std::string& name : parameters.entries("pair")) {
    PairType& pair = settings.pairs.emplace_back(PairType{name});
    const std::string table = "pair." + name + '.';
    const std::string key = table + "between";
    std::string between;
    parameters.bind(between, key, "*:*", "Pairs of species, as \"Na:Cl O:*\"");
    owners.claim(key, between, static_cast<uint32_t>(settings.pairs.size()));
    declare_table(parameters, table, pair);
    const bool has_sigma = parameters.is_set(table + "sigma");
    declare_coefficients(parameters, table, 1, "", pair.lennard_jones);
    if (parameters.is_listing()) continue;
    if (!pair.r.empty()) {
      pair.lennard_jones = {};
      if (++tables <= kMostPairTables) continue;
      parameters.refuse(key, fmt::format("is beyond {} tables", kMostPairTables));
    }
    if (!has_sigma) parameters.refuse(key, "needs a table, or else sigma and epsilon");
    if (settings.lj_cutoff == 0) parameters.refuse(table + "sigma", "needs lj_cutoff above 0");
  }
  settings.pair_owners = owners.owners();
}

/// Each species is a kind of its own, and is searched as far as its longest law reaches.
void measure_extents(Settings& settings) {
  for (size_t a = 0; a < settings.species.size(); ++a) {
    Element& element = settings.species[a].element;
    element.kind = static_cast<float>(a);
    element.has_usual_core = false;
    for (size_t b = 0; b < settings.species.size(); ++b) {
      const PairType* pair = settings.pair_between(a, b);
      const bool tabulated = pair != nullptr && !pair->r.empty();
      const float reach = tabulated ? static_cast<float>(pair->r.back()) : settings.lj_cutoff;
      element.extent = std::max(element.extent, reach / 2);
      element.has_usual_core |= !tabulated && settings.lj_cutoff == 0;
    }
  }
}

/// Three numbers, or two in a plane.
Vec3 declare_vector(Parameters& parameters, int dimensions, const char* key, const char* help,
                    const char* unit) {
  Numbers numbers;
  parameters.bind(numbers, key, Numbers{0, 0, 0}, help,
                  {.min = -1e12, .max = 1e12, .unit = unit, .live = true});
  if (std::ssize(numbers) < dimensions || numbers.size() > 3) {
    parameters.refuse(key, "must have a number for each axis, such as [0, 0, 1]");
  }
  numbers.resize(3);
  return {numbers[0], numbers[1], numbers[2]};
}

void declare_ewald(Parameters& parameters, Settings& settings) {
  EwaldRequest& ewald = settings.ewald;
  parameters.bind(ewald.splitting, "ewald_splitting", 0,
                  "The a of erfc(a r) / r; 0 to have it chosen",
                  {.min = 0, .max = 1e6, .unit = "1 / length", .live = true});
  parameters.bind(ewald.cutoff, "ewald_cutoff", 0, "Of the sum in real space; 0 to have it chosen",
                  {.min = 0, .max = 1e12, .unit = "length", .live = true});
  Numbers mesh;
  parameters.bind(mesh, "ewald_mesh", Numbers{},
                  "Points along each axis, or one number for all; [] to have it chosen",
                  {.min = kLeastMeshSide, .max = kMostMeshSide, .live = true});
  if (mesh.size() == 1) mesh = Numbers(3, mesh[0]);
  const auto is_whole = [](double side) { return side == std::floor(side); };
  if (!mesh.empty() && (mesh.size() != 3 || !std::ranges::all_of(mesh, is_whole) ||
                        mesh[0] * mesh[1] * mesh[2] > kMostMeshPoints)) {
    parameters.refuse("ewald_mesh", "must be one or three whole numbers, and 2^30 points at most");
  }
  std::ranges::transform(mesh, ewald.mesh.begin(),
                         [](double side) { return static_cast<int>(side); });
  parameters.bind(ewald.order, "ewald_order", 0, "Of the B-splines, from 4; 0 to have it chosen",
                  {.min = 0, .max = kMostSplineOrder, .live = true});
  if (ewald.order > 0 && ewald.order < kLeastSplineOrder) {
    parameters.refuse("ewald_order", fmt::format("must be 0, or at least {}", kLeastSplineOrder));
  }
  if (settings.law.cutoff != Cutoff::kEwald) return;
  if (settings.box.dimensions != 3) {
    parameters.refuse(
        "cutoff",
        "needs three dimensions; in a plane use \"smooth\", or \"tree\" with open or walled sides");
  }
  if (std::ranges::count(settings.box.boundary, Boundary::kPeriodic) < 3) {
    parameters.refuse("cutoff",
                      "needs boundary_x, boundary_y and boundary_z periodic; set boundary = "
                      "\"periodic\", or use \"tree\" with open or walled sides");
  }
}

}  // namespace

void declare_law(Parameters& parameters, Settings& settings) {
  PairLaw& law = settings.law;
  parameters.bind(
      law.cutoff, "cutoff", "smooth",
      "Whether Coulomb's force tapers to the reach, stops there, acts between all pairs, "
      "between all periodic images too, or between all pairs by a tree code",
      {.choices = {"smooth", "sharp", "none", "ewald", "tree"}});
  parameters.bind(law.range, "range", 3, "The reach between two unit charges",
                  {.min = 0, .max = 1e6, .unit = "length", .live = true});
  parameters.bind(
      law.coulomb_constant, "coulomb_constant", settings.units.coulomb,
      "Strength of the force between charges",
      {.min = -1e6, .max = 1e6, .unit = "energy x length", .follows = "units", .live = true});
  double core_strength = 0;
  parameters.bind(core_strength, "core_strength", 1, "The repulsive core's energy at contact",
                  {.min = 0, .max = 1e6, .unit = "energy", .live = true});
  law.core_root = static_cast<float>(std::sqrt(12 * core_strength));
  parameters.bind(law.min_distance, "min_distance", 0.1, "Closer than this, forces stop growing",
                  {.min = 1e-6, .max = 1e4, .unit = "length", .live = true});
}

void declare_short_range(Parameters& parameters, Settings& settings) {
  declare_lennard_jones(parameters, settings);
  declare_pairs(parameters, settings);
  if (settings.lj_cutoff == 0 && !settings.has_tables()) return;
  if (settings.contacts) {
    parameters.refuse("contact." + parameters.entries("contact").front() + ".between",
                      "cannot be used with lj_cutoff or pair tables; give it as a table too");
  }
  measure_extents(settings);
}

void declare_long_range(Parameters& parameters, Settings& settings) {
  const bool has_tree = settings.law.cutoff == Cutoff::kTree;
  parameters.bind(
      settings.ewald.accuracy, "accuracy", has_tree ? 1e-3 : 5e-4,
      "The RMS error of Ewald's or the tree's Coulomb force, over its RMS",
      {.min = 1e-6, .max = 0.1, .follows = "cutoff: 0.001 for tree, else 0.0005", .live = true});
  settings.tree.accuracy = static_cast<float>(settings.ewald.accuracy);
  parameters.bind(settings.tree.softening, "softening", 0,
                  "Plummer's, for the tree: Coulomb's energy goes as 1 / sqrt(r^2 + softening^2)",
                  {.min = 0, .max = 1e9, .unit = "length", .live = true});
  if (settings.tree.softening > 0 && !has_tree)
    parameters.refuse("softening", "needs cutoff = \"tree\"");
  declare_ewald(parameters, settings);
}

void declare_fields(Parameters& parameters, Settings& settings) {
  const int dimensions = settings.box.dimensions;
  const Vec3 electric = declare_vector(parameters, dimensions, "electric_field", "Uniform",
                                       "force / charge, or V/angstrom");
  const Vec3 magnetic =
      declare_vector(parameters, 3, "magnetic_field", "Uniform; along z in a plane",
                     "mass / (charge x time), or T");
  Vec3 trap =
      declare_vector(parameters, dimensions, "trap",
                     "A spring constant for each axis, about the box's middle", "energy / area");
  if (dimensions == 2) {
    if (electric.z != 0) parameters.refuse("electric_field", "must lie in the plane, with z at 0");
    if (magnetic.x != 0 || magnetic.y != 0) {
      parameters.refuse("magnetic_field", "must cross the plane, as in [0, 0, 1]");
    }
    trap.z = 0;
  }
  parameters.bind(settings.has_applied_force, "applied_force", false,
                  "Whether each particle has a column of that name, a force that a program sets");
  settings.fields = Fields{electric * static_cast<float>(settings.units.electric),
                           magnetic * static_cast<float>(settings.units.cyclotron), trap};
}

}  // namespace biotope::particles
