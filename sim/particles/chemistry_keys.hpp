// The scene keys of chemistry. Each needs the species, and those above it here, declared first.
#pragma once

#include "sim/particles/settings.hpp"

namespace biotope::particles {

void declare_contacts(Parameters& parameters, Settings& settings);
void declare_bonds(Parameters& parameters, Settings& settings);
void declare_molecules(Parameters& parameters, Settings& settings);

}  // namespace biotope::particles
