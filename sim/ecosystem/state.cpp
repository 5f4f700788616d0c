#include "sim/ecosystem/state.hpp"

#include "sim/ecosystem/brain.hpp"
#include "sim/ecosystem/cells.hpp"

namespace biotope::ecosystem {
namespace {

template <class T>
std::vector<T> download(Device& device, const T* plane, const Grid& grid) {
  std::vector<T> values(grid.cells());
  device.download(values.data(), plane, values.size() * sizeof(T));
  return values;
}

}  // namespace

template <class T>
T* State::add_scratch() {
  return reinterpret_cast<T*>(scratch_.emplace_back(device, sizeof(T) * cells.stride()).data());
}

State::State(Device& on, const Snapshot& start)
    : device(on),
      settings(read_settings<Settings>(start.scene)),
      cells(device, checked_cells(start, settings)),
      step(device, start.clock.step) {
  jar.grid = settings.grid;
  reread(start.scene);
  jar.step = step.data();
  jar.fertilizer = cells.column<uint64_t>("fertilizer");
  jar.species = cells.column<uint8_t>("species");
  jar.heading = cells.column<uint8_t>("heading");
  jar.mass = cells.column<uint32_t>("mass");
  jar.intent = add_scratch<uint32_t>();
  jar.winner = add_scratch<uint8_t>();
  jar.arriving_species = add_scratch<uint8_t>();
  jar.arriving_mass = add_scratch<uint32_t>();
  jar.spilt = add_scratch<uint32_t>();
  jar.landings = add_scratch<uint16_t>();
  if (settings.has_brains()) {
    jar.brain = cells.planes<uint32_t>("brain", Network::kWords);
    jar.choice = add_scratch<uint8_t>();
  }
  if (settings.has_runoff()) {
    jar.downhill = cells.column<uint8_t>("downhill");
    jar.running_off = add_scratch<uint32_t>();
  }
  for (uint32_t trait = 0; trait < kTraits; ++trait) {
    if (!settings.has_trait(trait)) continue;
    jar.has_traits = true;
    jar.traits[trait] = cells.column<uint32_t>(trait_name(trait));
    jar.arriving_traits[trait] = add_scratch<uint32_t>();
  }
}

void State::reread(const Scene& scene) {
  settings = read_settings<Settings>(scene);
  jar.rules = settings.rules;
  jar.runoff = settings.runoff;
  jar.seed = scene.seed;
}

/// As `Act` has it: a claim holds if it won its cell and nobody won its maker's.
std::vector<Transfer> State::last_transfers() const {
  const std::vector<uint8_t> winner = download(device, jar.winner, jar.grid);
  const std::vector<uint32_t> intent = download(device, jar.intent, jar.grid);
  std::vector<Transfer> transfers;
  for (Index cell = 0; cell < jar.grid.cells(); ++cell) {
    if (winner[cell] == 0) continue;
    const Index from = Site(jar.grid, cell).neighbour(source_of<uint32_t>(winner[cell]));
    if (winner[from] != 0) continue;
    transfers.push_back({from, cell, Intent<uint32_t>{intent[from]}.action() == kCopy});
  }
  return transfers;
}

std::vector<uint8_t> State::occupants() const { return download(device, jar.species, jar.grid); }

std::vector<std::string> State::species_names() const {
  std::vector<std::string> names;
  names.reserve(settings.species.size());
  for (const Species& species : settings.species) names.push_back(species.name);
  return names;
}

}  // namespace biotope::ecosystem
