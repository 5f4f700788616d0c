// The scene keys of chemistry. Each needs the species, and those above it here, declared first.
#pragma once

#include "sim/particles/settings.hpp"

namespace biotope::particles {

/// Of a species, a bond type or an angle type. This needs nothing declared first.
Numbers declare_type_numbers(Parameters& parameters, const std::string& table);

void declare_contacts(Parameters& parameters, Settings& settings);
void declare_bonds(Parameters& parameters, Settings& settings);
void declare_rules(Parameters& parameters, Settings& settings);
void declare_molecules(Parameters& parameters, Settings& settings);
void declare_membrane(Parameters& parameters, Settings& settings);

/// Refuses `key`, whose value holds `word`, unless that is an atom's state.
uint32_t parse_state(std::string_view word, const Parameters& parameters, const std::string& key);

}  // namespace biotope::particles
