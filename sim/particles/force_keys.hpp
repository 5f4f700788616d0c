// The scene keys of forces. Each needs the units and the species declared first.
#pragma once

#include "sim/particles/settings.hpp"

namespace biotope::particles {

/// Coulomb's force and the core.
void declare_law(Parameters& parameters, Settings& settings);

/// Lennard-Jones and pair tables. It follows the contacts, which cannot be mixed with them.
void declare_short_range(Parameters& parameters, Settings& settings);

// These follow the box.

void declare_long_range(Parameters& parameters, Settings& settings);
void declare_fields(Parameters& parameters, Settings& settings);

}  // namespace biotope::particles
