// What can be wrong with particles, in words.
#pragma once

#include <optional>
#include <string>

#include "sim/engine/snapshot.hpp"
#include "sim/particles/ewald/charge_statistics.hpp"
#include "sim/particles/halting.hpp"
#include "sim/particles/reach.hpp"
#include "sim/particles/settings.hpp"

namespace biotope::particles {

/// Refuses more particles than ids can number or `room` bytes can hold. Returns the settings
/// otherwise.
const Settings& checked_capacity(const Settings& settings, double room);

/// Refuses a table with a value that the rules cannot work with. Returns it otherwise.
const TableData& checked(const TableData& particles, const Settings& settings);

/// Refuses a periodic box in which a particle could feel another twice or, under an Ewald sum, too
/// many times.
void check_box(const Box& box, const ReachSummary& reaches);

void check_mesh_fits(size_t points, size_t free_bytes);

/// How a periodic box with a net charge is treated.
std::optional<std::string> net_charge_notice(const Settings& settings, const ChargeSums& charges);

/// Throws a RunError if the state stopped being finite somewhere in these steps.
void check_finite(const MotionBounds& motion, uint64_t first_step, uint64_t last_step);

/// The length over which the quickest of the forces changes, roughly.
float shortest_length(const Settings& settings);

[[noreturn]] void refuse_runaway(const Settings& settings, uint64_t step, double temperature);

/// A warning, if float32 has become too coarse for particles this far out.
std::optional<std::string> precision_warning(const MotionBounds& motion,
                                             const ReachSummary& reaches, float softening);

}  // namespace biotope::particles
