#include "sim/ecosystem/jar_world.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/core/canvas.hpp"
#include "sim/core/stepping.hpp"
#include "sim/ecosystem/cells.hpp"
#include "sim/ecosystem/editor.hpp"
#include "sim/ecosystem/memory.hpp"

namespace biotope::ecosystem {
namespace {

constexpr const char* kCompass[kDirections] = {"east", "north-east", "north-west",
                                               "west", "south-west", "south-east"};

double tactic_unit(uint32_t tactic) { return is_chance(tactic) ? kCertain : 1; }

std::string mean_name(const Species& species, uint32_t tactic) {
  return fmt::format("{}_{}_mean", species.name, trait_name(tactic));
}

template <class T>
std::vector<T> download(Device& device, const T* plane, const Grid& grid) {
  std::vector<T> values(grid.cells());
  device.download(values.data(), plane, values.size() * sizeof(T));
  return values;
}

/// The biomass, a phase plot for each predator and prey, and the chances that evolve.
std::vector<Chart> charts_of(const Settings& settings) {
  std::vector<Chart> charts{{Chart::Kind::kStacked, "biomass", {}}};
  for (const uint32_t code : settings.codes_by_mass()) {
    const Species& species = settings.species[code - 1];
    charts[0].names.push_back(species.name + "_mass");
    charts[0].colours.push_back(species.colour);
    for (const uint32_t eaten : settings.codes_by_mass()) {
      if (!has_bit(settings.rules.prey[code], eaten) || eaten == code) continue;
      const std::string& prey = settings.species[eaten - 1].name;
      charts.push_back({Chart::Kind::kPhase,
                        fmt::format("{} against {}", species.name, prey),
                        {prey + "_mass", species.name + "_mass"},
                        {species.colour, species.colour}});
    }
    Chart chances{Chart::Kind::kLines, species.name + " tactics", {}};
    for (uint32_t tactic = 0; tactic < kTactics; ++tactic) {
      if (!is_chance(tactic) || !settings.inherits(code, tactic)) continue;
      chances.names.push_back(mean_name(species, tactic));
    }
    if (!chances.names.empty()) charts.push_back(chances);
  }
  charts[0].names.emplace_back("fertilizer_mass");
  charts[0].colours.push_back(rgb(kFertilizerColour));
  return charts;
}

}  // namespace

template <class T>
T* JarWorld::add_scratch() {
  return reinterpret_cast<T*>(scratch_.emplace_back(device(), sizeof(T) * cells_.stride()).data());
}

JarWorld::JarWorld(Device& device, const Snapshot& start)
    : World(device, start),
      settings_(read_settings<Settings>(start.scene)),
      cells_(device, checked_cells(start, settings_)),
      step_(device, 1) {
  step_.write(start.clock.step);
  jar_.grid = settings_.grid;
  jar_.rules = settings_.rules;
  jar_.seed = start.scene.seed;
  jar_.step = step_.data();
  jar_.fertilizer = cells_.column<uint64_t>("fertilizer");
  jar_.species = cells_.column<uint8_t>("species");
  jar_.heading = cells_.column<uint8_t>("heading");
  jar_.mass = cells_.column<uint32_t>("mass");
  jar_.intent = add_scratch<uint32_t>();
  jar_.winner = add_scratch<uint8_t>();
  jar_.arriving_species = add_scratch<uint8_t>();
  jar_.arriving_mass = add_scratch<uint32_t>();
  jar_.spent = add_scratch<uint32_t>();
  jar_.landings = add_scratch<uint16_t>();
  for (uint32_t trait = 0; trait < kTraits; ++trait) {
    if (!settings_.has_trait(trait)) continue;
    jar_.has_traits = true;
    jar_.traits[trait] = cells_.column<uint32_t>(trait_name(trait));
    jar_.arriving_traits[trait] = add_scratch<uint32_t>();
  }
}

void JarWorld::reread_scene() {
  settings_ = read_settings<Settings>(scene());
  jar_.rules = settings_.rules;
  jar_.seed = scene().seed;
}

void JarWorld::take_steps(uint64_t steps) {
  replay_steps(device(), steps, [this] { queue_step(); });
  settled_ = false;
}

void JarWorld::settle() {
  if (std::exchange(settled_, true)) return;
  queue_settling();
  device().fill(jar_.spent, 0, jar_.grid.cells() * sizeof *jar_.spent);
}

std::deque<TableData> JarWorld::save() {
  settle();
  std::deque<TableData> tables;
  tables.push_back(cells_.download());
  return tables;
}

Metrics JarWorld::measure() {
  settle();
  const Census census = take_census();
  uint64_t total = census.fertilizer;
  for (const uint64_t mass : census.mass.of) total += mass;
  Metrics metrics{{"total_mass", static_cast<int64_t>(total)},
                  {"fertilizer_mass", static_cast<int64_t>(census.fertilizer)}};
  const auto species = static_cast<uint32_t>(settings_.species.size());
  for (uint32_t code = 1; code <= species; ++code) {
    const std::string& name = settings_.species[code - 1].name;
    metrics.push_back({name + "_mass", static_cast<int64_t>(census.mass.of[code])});
    metrics.push_back({name + "_count", int64_t{census.count.of[code]}});
  }
  for (uint32_t tactic = 0; tactic < kTactics; ++tactic) {
    if (jar_.traits[tactic] == nullptr) continue;
    const SumsBySpecies sums = sum_trait(jar_.traits[tactic]);
    for (uint32_t code = 1; code <= species; ++code) {
      if (!settings_.inherits(code, tactic)) continue;
      const double agents = std::max(census.count.of[code], 1U);
      metrics.push_back({mean_name(settings_.species[code - 1], tactic),
                         static_cast<double>(sums.of[code]) / agents / tactic_unit(tactic)});
    }
  }
  return metrics;
}

Display JarWorld::display() {
  return {.high = Hexagon::extent(jar_.grid.width, jar_.grid.height),
          .colourings = {"life", "ground"},
          .brushes = Editor::brushes(settings_),
          .can_erase = true,
          .charts = charts_of(settings_)};
}

std::vector<Rows> JarWorld::shown_tables() {
  settle();
  return {{&cells_, jar_.grid.cells()}};
}

DrawCell JarWorld::picture(Canvas& canvas) {
  settle();
  DrawCell rule{.width = jar_.grid.width,
                .fertilizer = jar_.fertilizer,
                .species = jar_.species,
                .mass = jar_.mass,
                .shows_agents = canvas.colouring() != "ground",
                .half_rich = 1 + static_cast<float>(settings_.fertilizer_peak) / 2,
                .full_grown = {},
                .colours = {}};
  Legend legend{"darker is heavier"};
  for (const uint32_t code : settings_.codes_by_mass()) {
    const Species& species = settings_.species[code - 1];
    const uint32_t copies_at = jar_.rules.tactics[kCopyAbove][code];
    rule.full_grown[code] =
        1 + static_cast<float>(copies_at == kMostMass ? species.start_mass : copies_at);
    rule.colours[code] = species.colour;
    if (rule.shows_agents) legend.swatches.push_back({species.name, species.colour});
  }
  legend.swatches.push_back({"fertilizer", mix(rgb(DrawCell::kBare), rgb(DrawCell::kRich), 0.6F)});
  canvas.explain(legend);
  return rule;
}

Inspection JarWorld::inspect(const Table& /*table*/, Index row) {
  TableData stored = cells_.download(row, 1);
  const Cells cell(stored, settings_);
  Inspection inspection;
  auto& facts = inspection.facts;
  facts.emplace_back(
      "cell", fmt::format("column {}, row {}", row % jar_.grid.width, row / jar_.grid.width));
  if (cell.species[0] == 0) return inspection;
  facts.emplace_back("faces", kCompass[cell.heading[0]]);
  for (uint32_t tactic = 0; tactic < kTactics; ++tactic) {
    if (!settings_.inherits(cell.species[0], tactic)) continue;
    facts.emplace_back(fmt::format("its {}", trait_name(tactic)),
                       fmt::format("{:.4g}", cell.traits[tactic][0] / tactic_unit(tactic)));
  }
  if (settings_.memory) {
    const WayBack<uint32_t> way(cell.traits[kMemory][0]);
    facts.emplace_back(
        "last meal",
        way.steps == 0 ? "here" : fmt::format("{} to the {}", way.steps, kCompass[way.direction]));
  }
  return inspection;
}

void JarWorld::edit(const Edit& edit, Index row) {
  settle();
  const Editor editor{settings_, cells_, scene().seed, step()};
  if (auto notice = editor.apply(edit, row)) notify(std::move(*notice));
}

/// As `Act` has it: a claim holds if it won its cell and nobody won its maker's.
std::vector<Passage> JarWorld::last_passages() {
  const std::vector<uint8_t> winner = download(device(), jar_.winner, jar_.grid);
  const std::vector<uint32_t> intent = download(device(), jar_.intent, jar_.grid);
  std::vector<Passage> passages;
  for (Index cell = 0; cell < jar_.grid.cells(); ++cell) {
    if (winner[cell] == 0) continue;
    const Index from = Site(jar_.grid, cell).neighbour(source_of<uint32_t>(winner[cell]));
    if (winner[from] != 0) continue;
    passages.push_back({from, cell, Intent<uint32_t>{intent[from]}.action() == kCopy});
  }
  return passages;
}

std::vector<uint8_t> JarWorld::occupants() { return download(device(), jar_.species, jar_.grid); }

std::vector<std::string> JarWorld::species_names() const {
  std::vector<std::string> names;
  names.reserve(settings_.species.size());
  for (const Species& species : settings_.species) names.push_back(species.name);
  return names;
}

}  // namespace biotope::ecosystem
