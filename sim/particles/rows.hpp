// Making and reading rows of the particle table on the host.
#pragma once

#include "sim/engine/snapshot.hpp"
#include "sim/particles/settings.hpp"

namespace biotope::particles {

/// What a particle takes from its species, by the name of both the column and the key.
inline constexpr std::pair<const char*, float Species::*> kTraits[] = {
    {"charge", &Species::charge}, {"mass", &Species::mass}, {"diameter", &Species::diameter}};

/// With ids, and zeros in the other columns that every particle has.
TableData blank_particles(const Settings& settings, Index count, uint32_t first_id = 0);

/// Gives each row the charge, mass and diameter of its species.
void give_traits(const Settings& settings, TableData& table);

/// Sets the species, traits and positions.
void put_atoms(const Settings& settings, const Atoms& atoms, TableData& table);

/// Makes each molecule whole by its image counts, and measures displacements from where the atoms
/// are now. The rows must be in order of id.
void start_displacements(const Settings& settings, const Structure& structure, TableData& table);

/// A checkpoint of version 0.1 has no image counts; its displacements start where it is opened.
void add_image_counts(Snapshot& stored);

/// Row k of `to` becomes row `rows[k]` of `from`, in as many planes as that has.
void copy_rows(const ColumnData& from, std::span<const Index> rows, ColumnData& to);

/// These rows of a column such as "position". In a plane, z is 0.
std::vector<Vec3> vectors_in(const ColumnData& column, std::span<const Index> rows);

/// The same world under a scene that has further species, bond types or molecules.
Snapshot carried_over(const Snapshot& world, Scene wider);

}  // namespace biotope::particles
