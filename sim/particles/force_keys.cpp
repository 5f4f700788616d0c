#include "sim/particles/force_keys.hpp"

#include "sim/particles/name_lists.hpp"

namespace biotope::particles {
namespace {

void declare_coefficients(Parameters& parameters, const std::string& table, double sigma,
                          const char* sigma_follows, LennardJonesCoefficients& coefficients) {
  parameters.bind(coefficients.sigma, {.key = table + "sigma",
                                       .fallback = sigma,
                                       .min = 0,
                                       .max = kMostDiameter,
                                       .unit = "length",
                                       .help = "Where the Lennard-Jones energy is 0",
                                       .follows = sigma_follows});
  parameters.bind(coefficients.epsilon, {.key = table + "epsilon",
                                         .fallback = 1,
                                         .min = 0,
                                         .max = 1e6,
                                         .unit = "energy",
                                         .help = "The depth of the Lennard-Jones well"});
}

void declare_lennard_jones(Parameters& parameters, Settings& settings) {
  parameters.bind(settings.lj_cutoff,
                  {.key = "lj_cutoff",
                   .fallback = 0,
                   .min = 0,
                   .max = kMostDiameter,
                   .unit = "length",
                   .help = "Above 0, Lennard-Jones replaces the core, and reaches this far"});
  parameters.bind(settings.lj_shift, {.key = "lj_shift",
                                      .fallback = false,
                                      .help = "Whether its energy is shifted to 0 at lj_cutoff"});
  parameters.bind(settings.mixing,
                  {.key = "mixing",
                   .fallback = "geometric",
                   .choices = {"geometric", "arithmetic", "sixthpower", "lorentz-berthelot"},
                   .help = "How two species' sigma and epsilon combine, as in LAMMPS"});
  for (Species& species : settings.species) {
    declare_coefficients(parameters, "species." + species.name + '.', species.diameter,
                         "its diameter", species.lennard_jones);
  }
}

void declare_table(Parameters& parameters, const std::string& table, PairType& pair) {
  std::string file;
  parameters.bind(file, {.key = table + "table",
                         .fallback = "",
                         .help = "A LAMMPS table or a CSV file, read into r, energy and force"});
  std::string keyword;
  parameters.bind(keyword, {.key = table + "keyword",
                            .fallback = "",
                            .help = "Which section of a LAMMPS table, if it has several"});
  const auto column = [&](Numbers& values, const char* name, double least, double most,
                          const char* unit, const char* help) {
    parameters.bind(values, {.key = table + name,
                             .fallback = Numbers{},
                             .min = least,
                             .max = most,
                             .unit = unit,
                             .help = help});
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
    parameters.bind(between,
                    {.key = key, .fallback = "*:*", .help = "Pairs of species, as \"Na:Cl O:*\""});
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
Vec3 declare_vector(Parameters& parameters, int dimensions, Parameter parameter) {
  const std::string key = parameter.key;
  parameter.fallback = Numbers{0, 0, 0};
  parameter.max = 1e12;
  parameter.live = true;
  Numbers numbers;
  parameters.bind(numbers, std::move(parameter));
  if (std::ssize(numbers) < dimensions || numbers.size() > 3) {
    parameters.refuse(key, "must have a number for each axis, such as [0, 0, 1]");
  }
  numbers.resize(3);
  return {numbers[0], numbers[1], numbers[2]};
}

}  // namespace

void declare_law(Parameters& parameters, Settings& settings) {
  PairLaw& law = settings.law;
  parameters.bind(law.cutoff,
                  {.key = "cutoff",
                   .fallback = "smooth",
                   .choices = {"smooth", "sharp", "none", "ewald"},
                   .help = "Whether Coulomb's force tapers to the reach, stops there, "
                           "acts between all pairs, or between all periodic images too"});
  parameters.bind(law.range, {.key = "range",
                              .fallback = 3,
                              .min = 0,
                              .max = 1e6,
                              .unit = "length",
                              .help = "The reach between two unit charges",
                              .live = true});
  parameters.bind(law.coulomb_constant, {.key = "coulomb_constant",
                                         .fallback = settings.units.coulomb,
                                         .min = -1e6,
                                         .max = 1e6,
                                         .unit = "energy x length",
                                         .help = "Strength of the force between charges",
                                         .follows = "units",
                                         .live = true});
  double core_strength = 0;
  parameters.bind(core_strength, {.key = "core_strength",
                                  .fallback = 1,
                                  .min = 0,
                                  .max = 1e6,
                                  .unit = "energy",
                                  .help = "The repulsive core's energy at contact",
                                  .live = true});
  law.core_root = static_cast<float>(std::sqrt(12 * core_strength));
  parameters.bind(law.min_distance, {.key = "min_distance",
                                     .fallback = 0.1,
                                     .min = 1e-6,
                                     .max = 1e4,
                                     .unit = "length",
                                     .help = "Closer than this, forces stop growing",
                                     .live = true});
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

void declare_ewald(Parameters& parameters, Settings& settings) {
  EwaldRequest& ewald = settings.ewald;
  parameters.bind(ewald.accuracy, {.key = "accuracy",
                                   .fallback = 5e-4,
                                   .min = 1e-6,
                                   .max = 0.1,
                                   .help = "The RMS error of Ewald's Coulomb force, over its RMS",
                                   .live = true});
  parameters.bind(ewald.splitting, {.key = "ewald_splitting",
                                    .fallback = 0,
                                    .min = 0,
                                    .max = 1e6,
                                    .unit = "1 / length",
                                    .help = "The a of erfc(a r) / r; 0 to have it chosen",
                                    .live = true});
  parameters.bind(ewald.cutoff, {.key = "ewald_cutoff",
                                 .fallback = 0,
                                 .min = 0,
                                 .max = 1e12,
                                 .unit = "length",
                                 .help = "Of the sum in real space; 0 to have it chosen",
                                 .live = true});
  Numbers mesh;
  parameters.bind(mesh,
                  {.key = "ewald_mesh",
                   .fallback = Numbers{},
                   .min = kLeastMeshSide,
                   .max = kMostMeshSide,
                   .help = "Points along each axis, or one number for all; [] to have it chosen",
                   .live = true});
  if (mesh.size() == 1) mesh = Numbers(3, mesh[0]);
  const auto is_whole = [](double side) { return side == std::floor(side); };
  if (!mesh.empty() && (mesh.size() != 3 || !std::ranges::all_of(mesh, is_whole) ||
                        mesh[0] * mesh[1] * mesh[2] > kMostMeshPoints)) {
    parameters.refuse("ewald_mesh", "must be one or three whole numbers, and 2^30 points at most");
  }
  std::ranges::transform(mesh, ewald.mesh.begin(),
                         [](double side) { return static_cast<int>(side); });
  parameters.bind(ewald.order, {.key = "ewald_order",
                                .fallback = 0,
                                .min = 0,
                                .max = kMostSplineOrder,
                                .help = "Of the B-splines, from 4; 0 to have it chosen",
                                .live = true});
  if (ewald.order > 0 && ewald.order < kLeastSplineOrder) {
    parameters.refuse("ewald_order", fmt::format("must be 0, or at least {}", kLeastSplineOrder));
  }
  if (settings.law.cutoff != Cutoff::kEwald) return;
  if (settings.box.dimensions != 3) {
    parameters.refuse(
        "cutoff",
        "needs three dimensions; in a plane use \"smooth\", or \"none\" with open or walled sides");
  }
  if (std::ranges::count(settings.box.boundary, Boundary::kPeriodic) < 3) {
    parameters.refuse("cutoff",
                      "needs boundary_x, boundary_y and boundary_z periodic; set boundary = "
                      "\"periodic\", or use \"none\" with open or walled sides");
  }
}

void declare_fields(Parameters& parameters, Settings& settings) {
  const int dimensions = settings.box.dimensions;
  const Vec3 electric = declare_vector(parameters, dimensions,
                                       {.key = "electric_field",
                                        .min = -1e12,
                                        .unit = "force / charge, or V/angstrom",
                                        .help = "Uniform"});
  const Vec3 magnetic = declare_vector(parameters, 3,
                                       {.key = "magnetic_field",
                                        .min = -1e12,
                                        .unit = "mass / (charge x time), or T",
                                        .help = "Uniform; along z in a plane"});
  Vec3 trap = declare_vector(parameters, dimensions,
                             {.key = "trap",
                              .min = -1e12,
                              .unit = "energy / area",
                              .help = "A spring constant for each axis, about the box's middle"});
  if (dimensions == 2) {
    if (electric.z != 0) parameters.refuse("electric_field", "must lie in the plane, with z at 0");
    if (magnetic.x != 0 || magnetic.y != 0) {
      parameters.refuse("magnetic_field", "must cross the plane, as in [0, 0, 1]");
    }
    trap.z = 0;
  }
  settings.fields = Fields{electric * static_cast<float>(settings.units.electric),
                           magnetic * static_cast<float>(settings.units.cyclotron), trap};
}

}  // namespace biotope::particles
