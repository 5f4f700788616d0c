#include <algorithm>
#include <numbers>
#include <numeric>
#include <ranges>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/engine/text.hpp"
#include "sim/particles/checks.hpp"
#include "sim/particles/formulas.hpp"
#include "sim/particles/galaxies.hpp"
#include "sim/particles/layouts.hpp"
#include "sim/particles/rebuild_plan.hpp"
#include "sim/particles/rows.hpp"
#include "sim/particles/streams.hpp"
#include "sim/particles/structure.hpp"

namespace biotope::particles {
namespace {

/// Columns and sorting, and a copy on the host while saving.
constexpr double kBytesPerParticle = 280;
constexpr double kBytesPerBondSlot = 50;
constexpr double kBytesForATree = 180;

/// The CPU lists a tile of pairs at a time. A GPU lists each pair both ways, with room to grow.
constexpr double kBytesPerPair = 3;
constexpr double kBytesPerPairOnGpu = 16;

/// For a typical particle of a generated layout.
double expected_pairs(const Settings& settings) {
  if (settings.law.cutoff == Cutoff::kNone) return 0;
  const Species& typical = *std::ranges::max_element(settings.species, {}, &Species::share);
  // Ewald's cutoff is yet to be chosen, and is seldom over three spacings.
  const double coulomb = settings.law.cutoff == Cutoff::kEwald ? 3 / std::cbrt(settings.density)
                         : settings.law.cutoff == Cutoff::kTree
                             ? 0
                             : settings.law.range * std::abs(typical.charge);
  const Element& element = typical.element;
  const double reach = std::max(
      {coulomb, 2.0 * element.extent, element.has_usual_core ? 2.0 * typical.diameter : 0});
  const double half_volume =
      std::numbers::pi * reach * reach * (settings.box.dimensions == 3 ? 2 * reach / 3 : 0.5);
  return std::min(settings.density * half_volume, static_cast<double>(settings.count) / 2);
}

/// Spreads each species evenly along the sequence.
void interleave(std::span<uint32_t> species, size_t codes) {
  std::vector<double> totals(codes);
  for (const uint32_t code : species) ++totals[code];
  std::vector<double> taken(codes);
  std::vector<std::pair<double, uint32_t>> turns;
  turns.reserve(species.size());
  for (const uint32_t code : species)
    turns.emplace_back((taken[code]++ + 0.5) / totals[code], code);
  std::ranges::sort(turns);
  std::ranges::copy(turns | std::views::values, species.begin());
}

/// Fixed counts first, then shares, rounded so that they add up; then mixed.
void deal_species(const Settings& settings, uint64_t seed, std::span<uint32_t> species) {
  auto next = species.begin();
  const auto deal = [&](size_t code, uint64_t count) {
    next = std::fill_n(next, std::min<uint64_t>(count, species.end() - next), code);
  };
  double shares = 0;
  for (size_t code = 0; code < settings.species.size(); ++code) {
    deal(code, settings.species[code].count);
    shares += settings.species[code].share;
  }
  const auto rest = static_cast<double>(species.end() - next);
  if (rest > 0 && shares == 0) {
    throw InputError(fmt::format(
        "{} of the {} particles have no species; give a species a share, or lower count", rest,
        species.size()));
  }
  double shared = 0;
  for (size_t code = 0; rest > 0 && code < settings.species.size(); ++code) {
    const double before = std::round(rest * shared / shares);
    shared += settings.species[code].share;
    deal(code, static_cast<uint64_t>(std::round(rest * shared / shares) - before));
  }
  if (settings.layout == Layout::kAlternating) return interleave(species, settings.species.size());
  for (auto i = static_cast<Index>(species.size()); i > 1; --i) {
    std::swap(species[i - 1], species[Random(seed, 0, i, kSpeciesStream).below(i)]);
  }
  if (!settings.lays_out_two()) return;
  std::ranges::stable_sort(species, {}, [&](uint32_t code) {
    return std::array{1, 0, 2}[settings.species[code].cloud];
  });
}

/// Maxwell's distribution, made to have no net momentum and exactly the temperature asked for.
void give_velocities(const Settings& settings, uint64_t seed, TableData& table) {
  const auto masses = table.column("mass").plane<float>();
  const double total_mass = std::accumulate(masses.begin(), masses.end(), 0.0);
  const auto dimensions = static_cast<uint32_t>(settings.box.dimensions);
  ColumnData& velocity = table.column("velocity");
  double twice_kinetic = 0;
  for (uint32_t axis = 0; axis < dimensions; ++axis) {
    const auto along = velocity.plane<float>(axis);
    double momentum = 0;
    for (Index i = 0; i < table.rows; ++i) {
      along[i] = Random(seed, axis, i, kVelocityStream).normal_pair().x / sqrtf(masses[i]);
      momentum += double{masses[i]} * along[i];
    }
    for (Index i = 0; i < table.rows; ++i) {
      if (table.rows > 1) along[i] = static_cast<float>(along[i] - momentum / total_mass);
      twice_kinetic += double{masses[i]} * along[i] * along[i];
    }
  }
  const double scale =
      std::sqrt(double{settings.bath.first} * dimensions * table.rows / twice_kinetic);
  for (uint32_t axis = 0; axis < dimensions; ++axis) {
    const auto along = velocity.plane<float>(axis);
    const bool closing = axis == 0 && settings.layout == Layout::kClouds;
    const double drift = closing ? settings.closing_speed / 2 : 0;
    for (Index i = 0; i < table.rows; ++i) {
      along[i] = static_cast<float>(along[i] * scale + (i < table.rows / 2 ? drift : -drift));
    }
  }
}

/// `orbits`, unless it is empty, takes the place of thermal motion.
void add_rotation(const Settings& settings, const std::vector<Vec3>& orbits, TableData& table) {
  if (orbits.empty() && settings.spin == 0) return;
  for (uint32_t axis = 0; axis < static_cast<uint32_t>(settings.box.dimensions); ++axis) {
    const auto along = table.column("velocity").plane<float>(axis);
    for (Index i = 0; i < orbits.size(); ++i) along[i] = orbits[i][static_cast<int>(axis)];
    if (axis == 2) continue;
    const auto across = table.column("position").plane<float>(1 - axis);
    const float rate = axis == 0 ? -settings.spin : settings.spin;
    for (Index i = 0; i < table.rows; ++i)
      along[i] += rate * (across[i] - settings.box.length[1 - axis] / 2);
  }
}

Atoms lay_out_free_atoms(const Settings& settings, uint64_t seed, std::vector<Vec3>& velocities) {
  Atoms atoms{std::vector<uint32_t>(settings.count), {}, {}};
  deal_species(settings, seed, atoms.species);
  if (settings.lays_out_galaxies()) {
    Orbits orbits = lay_out_galaxies(settings, atoms.species, seed);
    atoms.positions = std::move(orbits.positions);
    velocities = std::move(orbits.velocities);
    return atoms;
  }
  std::vector<float> diameters(atoms.count());
  std::ranges::transform(atoms.species, diameters.begin(),
                         [&](uint32_t code) { return settings.species[code].diameter; });
  atoms.positions = lay_out(settings, diameters, seed);
  return atoms;
}

/// An import's tables "bonds" and "angles" have the columns "atoms", by row, and "type", by name.
Structure imported_structure(const Settings& settings, const Snapshot& imported) {
  Structure structure;
  const auto type_of = [](const auto& types, const TableData& table, Index row) {
    const ColumnData& type = table.column("type");
    const auto found = std::ranges::find(types, type.labels[type.plane<uint32_t>()[row]],
                                         [](const auto& one) { return one.name; });
    return static_cast<uint32_t>(found - types.begin());
  };
  for (const TableData& table : imported.tables) {
    for (Index row = 0; table.name != "particles" && row < table.rows; ++row) {
      const auto atom = [&](uint32_t k) { return table.column("atoms").plane<Index>(k)[row]; };
      if (table.name == "bonds") {
        structure.bonds.push_back({atom(0), atom(1), type_of(settings.bonds, table, row)});
      } else {
        structure.angles.push_back(
            {atom(0), atom(1), atom(2), type_of(settings.angles, table, row)});
      }
    }
  }
  return structure;
}

/// A file's charges are partial ones already.
void take_back_shared_charge(const Settings& settings, const Structure& structure,
                             TableData& table) {
  const auto formal = table.column("formal_charge").plane<float>();
  const auto species = table.column("species").plane<uint32_t>();
  const auto pull = [&](Index atom) { return settings.species[species[atom]].element.pull; };
  for (const Bond& bond : structure.bonds) {
    formal[bond.from] -= pull(bond.to) - pull(bond.from);
    formal[bond.to] += pull(bond.to) - pull(bond.from);
  }
}

/// The scene, with a species for each that only the file has.
Scene adopt_species(Scene scene, const TableData& imported) {
  const std::vector<std::string> known = scene.entries("species");
  for (const std::string& name : imported.column("species").labels) {
    if (std::ranges::binary_search(known, name)) continue;
    scene.settings["species." + name + ".charge"] = {0.0};
  }
  Parameters parameters(std::move(scene));
  Settings::declare(parameters);
  return parameters.scene();
}

void override_traits(const Settings& settings, TableData& table) {
  const auto keys = words_of(settings.from_overrides);
  const auto codes = table.column("species").plane<uint32_t>();
  for (uint32_t code = 0; code < settings.species.size() && !keys.empty(); ++code) {
    for (const auto& [name, trait] : kTraits) {
      if (std::ranges::count(keys,
                             fmt::format("species.{}.{}", settings.species[code].name, name)) == 0)
        continue;
      const auto values = table.column(name).plane<float>();
      for (Index i = 0; i < table.rows; ++i) {
        if (codes[i] == code) values[i] = settings.species[code].*trait;
      }
    }
  }
}

void copy_imported(const Settings& settings, const TableData& imported, TableData& table) {
  const ColumnData& theirs = imported.column("species");
  std::vector<uint32_t> codes;
  for (const std::string& name : theirs.labels) {
    const auto found = std::ranges::lower_bound(settings.species, name, {}, &Species::name);
    codes.push_back(static_cast<uint32_t>(found - settings.species.begin()));
  }
  std::ranges::transform(theirs.plane<uint32_t>(),
                         table.column("species").plane<uint32_t>().begin(),
                         [&](uint32_t code) { return codes[code]; });
  give_traits(settings, table);
  for (const ColumnData& column : imported.columns) {
    if (column.type != Type::kF32 && column.type != Type::kI32) continue;
    ColumnData& ours = table.column(column.name);
    std::copy_n(column.bytes.begin(), ours.bytes.size(), ours.bytes.begin());
    if (column.width == ours.width || column.type != Type::kF32) continue;
    if (std::ranges::any_of(column.plane<float>(2), [](float z) { return z != 0; })) {
      throw InputError(
          fmt::format("dimensions is 2, but the file has a {} along z; set it to 3", column.name));
    }
  }
  override_traits(settings, table);
}

/// Whole molecules and fixed counts may not add up to `count`.
void check_counts(const Settings& settings, Index placed, SetUp& context) {
  uint64_t fixed = 0;
  uint64_t smallest = std::numeric_limits<uint64_t>::max();
  for (const Species& species : settings.species) fixed += species.count;
  for (const Molecule& molecule : settings.molecules) {
    fixed += molecule.count * molecule.atoms.count();
    if (molecule.count > 0 || molecule.share > 0)
      smallest = std::min<uint64_t>(smallest, molecule.atoms.count());
  }
  if (placed == 0 && settings.count > 0) {
    throw InputError(
        smallest == std::numeric_limits<uint64_t>::max()
            ? fmt::format("count is {}, but no species or molecule has a share or a count",
                          settings.count)
            : fmt::format("count is {}, which makes no whole molecule; the smallest has {} atoms, "
                          "so raise count",
                          settings.count, smallest));
  }
  if (fixed > settings.count && settings.count > 0) {
    context.notices.push_back(fmt::format(
        "count is {}, so the fixed counts of species and molecules, {} atoms in all, are cut short",
        settings.count, fixed));
  } else if (placed < settings.count) {
    context.notices.push_back(
        fmt::format("whole molecules make {} of the {} atoms of count", placed, settings.count));
  }
}

Snapshot set_up(const Scene& given, SetUp& context) {
  const TableData* imported = context.imported ? &context.imported->table("particles") : nullptr;
  Snapshot snapshot{imported != nullptr ? adopt_species(given, *imported) : given};
  const auto settings = read_settings<Settings>(snapshot.scene);
  if (imported != nullptr && imported->rows != settings.count) {
    throw InputError(fmt::format("count is {}, but the file has {} particles; leave count unset",
                                 settings.count, imported->rows));
  }
  const double pairs = imported != nullptr ? 0 : expected_pairs(settings);
  const double bytes_each = kBytesPerParticle + settings.bond_slots() * kBytesPerBondSlot +
                            (settings.law.cutoff == Cutoff::kTree ? kBytesForATree : 0);
  const double bytes_a_pair = context.for_gpu ? kBytesPerPairOnGpu : kBytesPerPair;
  context.require_room(static_cast<double>(settings.capacity) * bytes_each +
                           static_cast<double>(settings.count) * pairs * bytes_a_pair,
                       fmt::format("{} particles", settings.count));
  checked_capacity(settings, context.room);

  Atoms atoms;
  if (imported != nullptr) {
    copy_imported(settings, *imported,
                  snapshot.tables.emplace_back(blank_particles(settings, imported->rows)));
    atoms.structure = imported_structure(settings, *context.imported);
    // A file's own image counts stand.
    start_displacements(settings,
                        imported->find("image") != nullptr ? Structure{} : atoms.structure,
                        snapshot.tables.front());
  } else {
    std::vector<Vec3> orbits;
    atoms = settings.molecules.empty() ? lay_out_free_atoms(settings, given.seed, orbits)
                                       : lay_out_molecules(settings, given.seed);
    check_counts(settings, atoms.count(), context);
    put_atoms(settings, atoms,
              snapshot.tables.emplace_back(blank_particles(settings, atoms.count())));
    give_velocities(settings, given.seed, snapshot.tables.front());
    add_rotation(settings, orbits, snapshot.tables.front());
  }
  TableData& table = snapshot.tables.front();
  snapshot.tables.push_back(RebuildPlan{}.table());
  if (settings.bond_slots() > 0) {
    add_structure(atoms.structure, settings, table);
    if (imported != nullptr && imported->find("charge") != nullptr) {
      take_back_shared_charge(settings, atoms.structure, table);
    }
    snapshot.tables.push_back(ReactionTotals{}.table(settings.has_rules()));
  }
  return snapshot;
}

}  // namespace

constinit const WorldType kWorldType{"particles", "charged particles under Coulomb's force",
                                     declare_settings<Settings>, set_up, add_image_counts};

}  // namespace biotope::particles
