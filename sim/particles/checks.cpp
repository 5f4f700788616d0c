#include "sim/particles/checks.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/engine/table_checks.hpp"
#include "sim/engine/text.hpp"
#include "sim/engine/world_type.hpp"
#include "sim/particles/rows.hpp"
#include "sim/particles/structure.hpp"

namespace biotope::particles {
namespace {

void check_values(const TableData& particles, const char* name, uint32_t plane, double least,
                  double most, const char* remedy = "") {
  const auto ids = particles.column("id").plane<uint32_t>();
  const auto values = particles.column(name).plane<float>(plane);
  for (Index i = 0; i < particles.rows; ++i) {
    if (values[i] >= static_cast<float>(least) && values[i] <= static_cast<float>(most)) continue;
    throw InputError(fmt::format("particle {} has {} {}, which must be from {:g} to {:g}{}",
                                 uint64_t{ids[i]} + 1, name, values[i], least, most, remedy));
  }
}

TableData columns_for(const Settings& settings) {
  TableData table = blank_particles(settings, 0);
  if (settings.bond_slots() > 0) add_structure({}, settings, table);
  return table;
}

void check_ids(const TableData& particles) {
  const auto stored = particles.column("id").plane<uint32_t>();
  std::vector<uint32_t> ids(stored.begin(), stored.end());
  ids.push_back(kNoId<uint32_t>);
  if (!std::ranges::is_sorted(ids)) std::ranges::sort(ids);
  if (std::ranges::adjacent_find(ids) == ids.end()) return;
  throw InputError("the stored particles do not each have an id of their own");
}

}  // namespace

const Settings& checked_capacity(const Settings& settings, double room) {
  const auto capacity = static_cast<double>(settings.capacity);
  if (capacity > kMostParticles) {
    throw InputError(fmt::format("capacity is {}, and the most is {:.0f}; lower it and count",
                                 settings.capacity, kMostParticles));
  }
  double bytes_each = 0;
  for (const ColumnData& column : columns_for(settings).columns) {
    bytes_each += static_cast<double>(size_of(column.type) * column.width);
  }
  SetUp{.room = room}.require_room(capacity * bytes_each,
                                   fmt::format("the {} particles of capacity", settings.capacity));
  return settings;
}

const TableData& checked(const TableData& particles, const Settings& settings) {
  check_columns(particles, columns_for(settings));
  check_ids(particles);
  check_values(particles, "charge", 0, -kMostCharge, kMostCharge);
  check_values(particles, "mass", 0, kLeastMass, kMostMass);
  check_values(particles, "diameter", 0, 0, kMostDiameter);
  const auto dimensions = static_cast<uint32_t>(settings.box.dimensions);
  constexpr double kFinite = std::numeric_limits<float>::max();
  for (uint32_t axis = 0; axis < dimensions; ++axis) {
    check_values(particles, "position", axis, -kFinite, kFinite);
    check_values(particles, "velocity", axis, -kMostSpeed, kMostSpeed);
    check_values(particles, "force", axis, -kFinite, kFinite);
    if (settings.has_applied_force)
      check_values(particles, "applied_force", axis, -kMostSpeed, kMostSpeed);
    check_values(particles, "origin", axis, -kFinite, kFinite);
    if (settings.box.periodic(static_cast<int>(axis))) {
      check_values(particles, "anchor", axis, 0, settings.box.length[axis]);
    }
    if (settings.box.boundary[axis] != Boundary::kWalls) continue;
    check_values(particles, "position", axis, 0, settings.box.length[axis],
                 " to be between the walls; enlarge the box, or set boundary = \"open\"");
  }
  for (const uint32_t species : particles.column("species").plane<uint32_t>()) {
    if (species >= settings.species.size()) throw InputError("a particle has an unknown species");
  }
  if (settings.bond_slots() > 0) {
    check_values(particles, "formal_charge", 0, -kMostCharge, kMostCharge);
    structure_of(particles, settings);
  }
  if (settings.has_rules()) check_range(particles, {"state"}, 0, settings.rule_book.states - 1);
  return particles;
}

void check_box(const Box& box, const ReachSummary& reaches) {
  const float reach = reaches.longest_reach();
  for (int axis = 0; axis < box.dimensions; ++axis) {
    if (reaches.laws.ewald && reach > 1.001F * kMostImages * box.length[axis]) {
      throw InputError(fmt::format(
          "the box's {} is {:g}, and pair forces reach {:g}, over {:g} times as far; enlarge the "
          "box, or lower the diameters or lj_cutoff",
          kSideKeys[axis], box.length[axis], reach, kMostImages));
    }
    if (reaches.laws.ewald || reaches.fits_minimum_image(box, axis)) continue;
    const bool has_cutoffs = reaches.laws.lennard_jones || reaches.laws.tabulated;
    throw InputError(
        fmt::format("the periodic box's {} is {:g}, and needs to be {:g}, twice the longest reach; "
                    "{}enlarge the "
                    "box, or lower range, the charges or {}{}",
                    kSideKeys[axis], box.length[axis], 2 * reach,
                    axis == 2 ? "if the particles lie in a plane, set dimensions=2; if not, " : "",
                    has_cutoffs ? "the cutoffs of Lennard-Jones and tables"
                                : "the diameters (a reach is at least two diameters)",
                    std::ranges::count(box.boundary, Boundary::kPeriodic) == 3
                        ? "; cutoff = \"ewald\" takes any box"
                        : ""));
  }
}

void check_mesh_fits(size_t points, size_t free_bytes) {
  constexpr double kBytesPerPoint = 32;
  const double bytes = kBytesPerPoint * static_cast<double>(points);
  if (bytes <= static_cast<double>(free_bytes)) return;
  throw InputError(
      fmt::format("Ewald's mesh of {} points needs about {} of memory, and {} is free; raise "
                  "accuracy, or set a "
                  "coarser ewald_mesh",
                  points, format_bytes(bytes), format_bytes(static_cast<double>(free_bytes))));
}

std::optional<std::string> net_charge_notice(const Settings& settings, const ChargeSums& charges) {
  const bool periodic = std::ranges::count(settings.box.boundary, Boundary::kPeriodic) == 3;
  // Charges such as 0.4238 cancel only to float32's rounding.
  if (!periodic || settings.law.coulomb_constant == 0 ||
      std::abs(charges.net) <= 1e-7 * charges.sizes) {
    return std::nullopt;
  }
  if (settings.law.cutoff == Cutoff::kEwald) {
    return fmt::format("the net charge is {:.6g}; a uniform background neutralises it",
                       charges.net);
  }
  if (std::abs(charges.net) < charges.sizes / 2) return std::nullopt;
  return fmt::format(
      "the net charge is {:.6g}, and cutoff leaves out distant charges and any background; for the "
      "energy of a plasma set cutoff = \"ewald\"",
      charges.net);
}

void check_finite(const MotionBounds& motion, uint64_t first_step, uint64_t last_step) {
  if (std::isfinite(std::bit_cast<float>(std::max(motion.speed2, motion.coordinate)))) return;
  const std::string when = last_step - first_step > 1
                               ? fmt::format("between steps {} and {}", first_step, last_step)
                               : fmt::format("at step {}", last_step);
  throw RunError(fmt::format(
      "the particles' state stopped being finite {}; most likely dt is too long for these forces "
      "and masses, so lower it",
      when));
}

float shortest_length(const Settings& settings) {
  float length = INFINITY;
  for (const Species& species : settings.species) length = std::min(length, species.diameter);
  for (const BondType& bond : settings.bonds) length = std::min(length, bond.law.length);
  return std::max({length, settings.law.min_distance, settings.tree.softening});
}

void refuse_runaway(const Settings& settings, uint64_t step, double temperature) {
  throw RunError(
      fmt::format("the particles have run away: by step {} the temperature is {:.4g}, mostly by "
                  "the integrator's "
                  "error, so dt = {:g} is too long for these forces and masses; lower it "
                  "(detect_runaway = false "
                  "goes on regardless)",
                  step, temperature, settings.dt));
}

std::optional<std::string> precision_warning(const MotionBounds& motion,
                                             const ReachSummary& reaches, float softening) {
  const auto furthest = std::bit_cast<float>(motion.coordinate);
  const float spacing = std::nextafter(furthest, INFINITY) - furthest;
  const float size =
      std::max({reaches.all.least.diameter, reaches.levels.law.min_distance, softening});
  if (spacing <= 1e-3F * size) return std::nullopt;
  return fmt::format(
      "warning: coordinates reach {:.6g}, where float32 values are {:.2g} apart, over 1e-3 of a "
      "diameter; particles that far out move coarsely",
      furthest, spacing);
}

}  // namespace biotope::particles
