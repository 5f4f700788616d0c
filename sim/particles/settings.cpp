#include "sim/particles/settings.hpp"

#include <algorithm>
#include <numbers>

#include <fmt/format.h>

#include "sim/engine/snapshot.hpp"
#include "sim/particles/chemistry_keys.hpp"
#include "sim/particles/force_keys.hpp"
#include "sim/particles/layouts.hpp"
#include "sim/view/look.hpp"

namespace biotope::particles {
namespace {

void declare_units(Parameters& parameters, Units& units) {
  parameters.bind(units.system, "units", "reduced",
                  "LAMMPS's systems, for keys, files and metrics alike",
                  {.choices = {std::begin(kUnitSystemNames), std::end(kUnitSystemNames)}});
  units = Units::of(units.system);
}

/// The colours that chemists know from Corey, Pauling and Koltun's models.
Colour usual_colour(std::string_view species, size_t code) {
  constexpr std::pair<std::string_view, uint32_t> kElements[] = {
      {"H", 0xF2F2F2},  {"He", 0xD0FAFA}, {"Li", 0xC77DF5}, {"C", 0x707478},  {"N", 0x3A62F0},
      {"O", 0xE8281E},  {"F", 0x94DE58},  {"Na", 0xA860EE}, {"Mg", 0x8CEB1E}, {"Al", 0xBCA8A8},
      {"Si", 0xEBC59E}, {"P", 0xFA8214},  {"S", 0xF5E632},  {"Cl", 0x32D73C}, {"Ar", 0x82CDE1},
      {"K", 0x9146D2},  {"Ca", 0x46E61E}, {"Fe", 0xDC6937}, {"Cu", 0xC38237}, {"Br", 0xA52D2D},
      {"I", 0x960A96},  {"Pt", 0xCDCDDE}, {"Au", 0xFACD28}};
  for (const auto& [symbol, colour] : kElements) {
    if (symbol == species) return rgb(colour);
  }
  return palette(static_cast<uint32_t>(code));
}

void declare_species(Parameters& parameters, Settings& settings) {
  if (parameters.entries("species").empty()) {
    parameters.preset("species.minus.charge", -1.0);
    parameters.preset("species.plus.charge", 1.0);
  }
  const bool free_atoms = parameters.is_listing() || parameters.entries("molecule").empty();
  for (const std::string& name : parameters.entries("species")) {
    Species& species = settings.species.emplace_back(Species{name});
    const std::string table = "species." + name + '.';
    parameters.bind(species.charge, table + "charge", 0,
                    "Without any species, there are plus and minus",
                    {.min = -kMostCharge, .max = kMostCharge, .unit = "charge"});
    parameters.bind(species.mass, table + "mass", 1, "Of one particle",
                    {.min = kLeastMass, .max = kMostMass, .unit = "mass"});
    parameters.bind(species.diameter, table + "diameter", 1, "Of the repulsive core; 0 for a point",
                    {.min = 0, .max = kMostDiameter, .unit = "length"});
    parameters.bind(species.count, table + "count", 0,
                    "A fixed number of the particles, taken before shares",
                    {.max = kMostParticles});
    parameters.bind(species.share, table + "share", species.count == 0 && free_atoms ? 1 : 0,
                    "Its weight in sharing out the other particles",
                    {.min = 0,
                     .max = 1e12,
                     .follows = "its count: 1 if that is 0 and there are no molecules, else 0"});
    species.element.colour =
        declare_colour(
            parameters, table + "colour",
            R"(As in "#ffc83c"; "" for an element's usual one, or the next of a palette)", false)
            .value_or(usual_colour(name, settings.species.size() - 1));
    species.types = declare_type_numbers(parameters, table);
    if (settings.species.size() <= kMostSpecies) continue;
    parameters.refuse(table + "charge", "is of a species beyond the 1024 that a scene may have");
  }
}

void declare_box(Parameters& parameters, Settings& settings) {
  const std::vector<std::string> names{"periodic", "walls", "open"};
  Boundary all = Boundary::kPeriodic;
  parameters.bind(all, "boundary", "periodic", "For every axis; walls are elastic",
                  {.choices = names});

  // One particle, or none, has no density to keep, so its box may as well be large enough.
  double reach = settings.law.min_distance;
  for (const Species& species : settings.species) {
    const double of_charge = double{settings.law.range} * std::abs(species.charge);
    reach = std::max({reach, of_charge, 2.0 * species.diameter, 2.0 * species.element.extent});
  }
  Box& box = settings.box;
  for (int axis = 0; axis < 3; ++axis) {
    parameters.bind(box.boundary[axis], kBoundaryKeys[axis], names[static_cast<size_t>(all)],
                    "For this axis alone", {.choices = names, .follows = "boundary"});
    const bool has_gap = axis == 0 && settings.lays_out_two();
    const double side = settings.cloud_size() / settings.fill + (has_gap ? settings.separation : 0);
    const bool tiny = settings.count < 2 && box.periodic(axis);
    parameters.bind(
        box.length[axis], kSideKeys[axis], tiny ? std::max(side, 2 * reach) : side,
        "The box runs from 0 to this",
        {.min = 1e-6, .max = 1e12, .unit = "length", .follows = "count, density and fill"});
    if (axis >= box.dimensions) box.boundary[axis] = Boundary::kOpen;
    const Cutoff cutoff = settings.law.cutoff;
    if (box.periodic(axis) && (cutoff == Cutoff::kNone || cutoff == Cutoff::kTree)) {
      parameters.refuse(
          "cutoff",
          fmt::format(
              "needs space that does not repeat, and {} is periodic; set boundary to open or walls",
              kBoundaryKeys[axis]));
    }
    if (box.boundary[axis] != Boundary::kOpen && settings.lays_out_galaxies())
      parameters.refuse("layout",
                        fmt::format("has no edge, and {} is not open; set boundary to open",
                                    kBoundaryKeys[axis]));
  }
}

void declare_motion(Parameters& parameters, Settings& settings) {
  const Units& units = settings.units;
  const auto to_bath = [&](double temperature) {
    return static_cast<float>(temperature * units.boltzmann / units.kinetic);
  };
  parameters.bind(settings.integrator, "integrator", "rk4",
                  "Four evaluations of the forces a step, or one",
                  {.choices = {"rk4", "verlet"}, .live = true});
  parameters.bind(settings.dt, "dt", units.reduced() ? 0.005 : units.picosecond / 1000,
                  "The length of a step",
                  {.min = 1e-12,
                   .max = 1e6,
                   .unit = "time",
                   .follows = "units: 0.005, or a femtosecond",
                   .live = true});
  parameters.bind(settings.detects_runaway, "detect_runaway", true,
                  "Whether a run ends when the integrator's error has heated it tenfold",
                  {.live = true});
  double temperature = 0;
  parameters.bind(temperature, "temperature", units.reduced() ? 1 : 300,
                  "At the start, and the thermostat's aim",
                  {.min = 0,
                   .max = 1e12,
                   .unit = "energy, or K",
                   .follows = "units: 1, or 300 K",
                   .live = true});
  settings.bath.first = to_bath(temperature);
  parameters.bind(settings.thermostat, "thermostat", "none", "Without one, energy is conserved",
                  {.choices = {"none", "langevin", "bussi"}, .live = true});
  parameters.bind(settings.friction, "friction", units.reduced() ? 1 : 10 / units.picosecond,
                  "How quickly the thermostat acts",
                  {.min = 0,
                   .max = 1e9,
                   .unit = "1 / time",
                   .follows = "units: 1, or 10 a picosecond",
                   .live = true});
  double last = 0;
  parameters.bind(
      last, "final_temperature", temperature, "The thermostat's aim after cooling_steps",
      {.min = 0, .max = 1e12, .unit = "energy, or K", .follows = "temperature", .live = true});
  settings.bath.last = to_bath(last);
  parameters.bind(settings.bath.steps, "cooling_steps", 0,
                  "To reach final_temperature; 0 to stay as it is",
                  {.max = kLastStep, .unit = "steps", .live = true});
  parameters.bind(settings.remove_drift, "remove_drift", false,
                  "Whether each step ends by stopping the centre of mass", {.live = true});
}

}  // namespace

double Settings::cloud_size() const {
  const double clouds = lays_out_two() ? 2 : 1;
  double volume = std::max(std::ceil(static_cast<double>(count) / clouds), 1.0) / density;
  if (layout >= Layout::kBall) {
    volume *= (box.dimensions == 3 ? 6 : 4) / std::numbers::pi;
  }
  return box.dimensions == 3 ? std::cbrt(volume) : std::sqrt(volume);
}

const PairType* Settings::pair_between(size_t a, size_t b) const {
  const uint32_t owner = pair_owners.empty() ? 0 : pair_owners[a * species.size() + b];
  return owner == 0 ? nullptr : &pairs[owner - 1];
}

LennardJonesCoefficients Settings::lennard_jones_between(size_t a, size_t b) const {
  if (const PairType* pair = pair_between(a, b)) return pair->lennard_jones;
  const auto [sigma_a, epsilon_a] = species[a].lennard_jones;
  const auto [sigma_b, epsilon_b] = species[b].lennard_jones;
  const double epsilon = std::sqrt(epsilon_a * epsilon_b);
  if (mixing == Mixing::kGeometric) return {std::sqrt(sigma_a * sigma_b), epsilon};
  if (mixing != Mixing::kSixthPower) return {(sigma_a + sigma_b) / 2, epsilon};
  const double sixth = (std::pow(sigma_a, 6) + std::pow(sigma_b, 6)) / 2;
  if (sixth == 0) return {};
  return {std::pow(sixth, 1.0 / 6), epsilon * std::pow(sigma_a * sigma_b, 3) / sixth};
}

bool Settings::has_tables() const {
  return std::ranges::any_of(pairs, [](const PairType& pair) { return !pair.r.empty(); });
}

bool Settings::conserves_momentum() const {
  return fields == Fields{} && !has_applied_force &&
         std::ranges::count(box.boundary, Boundary::kWalls) == 0;
}

std::vector<Element> Settings::elements() const {
  std::vector<Element> all(species.size());
  std::ranges::transform(species, all.begin(), &Species::element);
  return all;
}

bool Settings::has_axes() const {
  return std::ranges::any_of(bonds, [](const BondType& bond) { return bond.law.is_axis; });
}

uint32_t Settings::bond_slots() const {
  uint32_t slots = 1;
  for (const Species& one : species) slots = std::max(slots, one.element.valence);
  return bonds.empty() ? 0 : slots;
}

uint32_t Settings::angle_planes() const {
  return angles.empty() || bonds.empty() ? 0 : Topology::angle_planes(bond_slots());
}

bool Settings::joins_or_breaks() const {
  const auto breaks = [](const BondType& bond) { return bond.law.breaks_at > 0; };
  return !joins.empty() || std::ranges::any_of(bonds, breaks);
}

bool Settings::changes_species() const {
  return washout > 0 || std::ranges::any_of(rule_book.rules, &ReactionRule::converts);
}

bool Settings::reactions_change_pairs() const {
  const auto pull_of = [](const Species& one) { return one.element.pull; };
  const auto [least, most] = std::ranges::minmax_element(species, {}, pull_of);
  return exclusion != Exclusion::kNone || pull_of(*least) != pull_of(*most) ||
         std::ranges::any_of(rule_book.rules, &ReactionRule::converts);
}

std::vector<FreshAtom> Settings::fresh_atoms() const {
  double feed = 0;
  for (const Species& one : species) feed += one.inflow;
  std::vector<FreshAtom> atoms;
  double so_far = 0;
  for (const Species& one : species) {
    so_far += one.inflow;
    atoms.push_back({one.charge, one.mass, one.diameter, one.state,
                     feed > 0 ? static_cast<float>(so_far / feed) : 1});
  }
  return atoms;
}

std::optional<float> Settings::most_charge_moved() const {
  if (!has_reactions()) return std::nullopt;
  float most = 0;
  for (const Species& one : species) {
    for (const Species& other : species) {
      const auto ends = static_cast<float>(other.element.valence > 0 ? one.element.valence : 0);
      most = std::max(most, ends * std::abs(one.element.pull - other.element.pull));
    }
  }
  return most;
}

Settings Settings::declare(Parameters& parameters) {
  Settings settings;
  parameters.bind(settings.box.dimensions, "dimensions", 3, "Of space", {.min = 2, .max = 3});
  // Beyond the limit, so that set-up can say how much memory such a count would need.
  parameters.bind(settings.count, "count", 4096, "Particles at the start", {.max = 1e15});
  const uint64_t spare = std::clamp<uint64_t>(settings.count / 16, 16384, 1 << 20);
  parameters.bind(settings.capacity, "capacity", static_cast<int64_t>(settings.count + spare),
                  "The most particles that editing can make", {.max = 2e15, .follows = "count"});
  if (settings.capacity < settings.count) parameters.refuse("capacity", "must be at least count");
  declare_units(parameters, settings.units);
  declare_species(parameters, settings);
  parameters.bind(settings.from_overrides, "from_overrides", "",
                  "Keys of species that win over each particle's "
                  "own value in `from`, as --set makes them");
  declare_law(parameters, settings);
  declare_contacts(parameters, settings);
  declare_short_range(parameters, settings);
  declare_layout(parameters, settings);
  declare_box(parameters, settings);
  declare_long_range(parameters, settings);
  declare_fields(parameters, settings);
  declare_motion(parameters, settings);
  declare_bonds(parameters, settings);
  declare_rules(parameters, settings);
  declare_molecules(parameters, settings);
  declare_membrane(parameters, settings);
  if (settings.lays_out_galaxies() && !settings.molecules.empty())
    parameters.refuse("layout", "cannot place molecules");
  return settings;
}

}  // namespace biotope::particles
