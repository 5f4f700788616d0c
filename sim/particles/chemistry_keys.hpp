// The scene keys of chemistry. Each needs the species, and those above it here, declared first.
#pragma once

#include <algorithm>

#include "sim/core/text.hpp"
#include "sim/particles/settings.hpp"

namespace biotope::particles {

void declare_contacts(Parameters& parameters, Settings& settings);
void declare_bonds(Parameters& parameters, Settings& settings);
void declare_molecules(Parameters& parameters, Settings& settings);

/// Where the thing called `name` is among `named`. If nowhere, refuses `key`, which gave the name.
template <class Named>
uint32_t index_of(const std::vector<Named>& named, std::string_view name, const char* what,
                  const Parameters& parameters, const std::string& key) {
  const auto found = std::ranges::find(named, name, &Named::name);
  if (found != named.end()) return static_cast<uint32_t>(found - named.begin());
  if (parameters.is_listing()) return 0;
  std::vector<std::string> names(named.size());
  std::ranges::transform(named, names.begin(), &Named::name);
  parameters.refuse(key, std::string("names an unknown ") + what + " '" + std::string(name) + '\'' +
                             suggestion(name, names));
}

}  // namespace biotope::particles
