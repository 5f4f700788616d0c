#include "sim/ecosystem/picture.hpp"

#include <fmt/format.h>

#include "sim/ecosystem/cells.hpp"
#include "sim/ecosystem/editor.hpp"
#include "sim/ecosystem/memory.hpp"
#include "sim/ecosystem/metrics.hpp"

namespace biotope::ecosystem {
namespace {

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

/// By its place in the food chain.
Hexagon::Figure figure_of(const Settings& settings, uint32_t code) {
  const Rules& rules = settings.rules;
  if (rules.prey[code] == 0) return Hexagon::Figure::kPlant;
  for (const uint32_t eaten : settings.codes_by_mass()) {
    if (eaten != code && has_bit(rules.prey[code], eaten) && rules.prey[eaten] != 0)
      return Hexagon::Figure::kHunter;
  }
  return Hexagon::Figure::kGrazer;
}

}  // namespace

Display describe(const State& state) {
  return {.high = Hexagon::extent(state.jar.grid.width, state.jar.grid.height),
          .colourings = {"life", "ground"},
          .brushes = Editor::brushes(state.settings),
          .can_erase = true,
          .charts = charts_of(state.settings)};
}

DrawCell cell_colours(const State& state, Canvas& canvas) {
  DrawCell rule{.width = state.jar.grid.width,
                .fertilizer = state.jar.fertilizer,
                .species = state.jar.species,
                .heading = state.jar.heading,
                .mass = state.jar.mass,
                .shows_agents = canvas.colouring() != "ground",
                .half_rich = 1 + static_cast<float>(state.settings.fertilizer_peak) / 2,
                .full_grown = {},
                .colours = {},
                .figures = {}};
  Legend legend{"brighter is heavier"};
  for (const uint32_t code : state.settings.codes_by_mass()) {
    const Species& species = state.settings.species[code - 1];
    const uint32_t copies_at = state.jar.rules.tactics[kCopyAbove][code];
    rule.full_grown[code] =
        1 + static_cast<float>(copies_at == kMostMass ? species.start_mass : copies_at);
    rule.colours[code] = species.colour;
    rule.figures[code] = figure_of(state.settings, code);
    if (rule.shows_agents) legend.swatches.push_back({species.name, species.colour});
  }
  legend.swatches.push_back({"fertilizer", mix(rgb(DrawCell::kBare), rgb(DrawCell::kRich), 0.6F)});
  canvas.explain(legend);
  return rule;
}

Inspection inspect_cell(const State& state, Index row) {
  TableData stored = state.cells.download(row, 1);
  const Cells cell(stored, state.settings);
  Inspection inspection;
  auto& facts = inspection.facts;
  facts.emplace_back("cell", fmt::format("column {}, row {}", row % state.jar.grid.width,
                                         row / state.jar.grid.width));
  if (cell.species[0] == 0) return inspection;
  facts.emplace_back("faces", kCompass[cell.heading[0]]);
  for (uint32_t tactic = 0; tactic < kTactics; ++tactic) {
    if (!state.settings.inherits(cell.species[0], tactic)) continue;
    facts.emplace_back(fmt::format("its {}", trait_name(tactic)),
                       fmt::format("{:.4g}", cell.traits[tactic][0] / tactic_unit(tactic)));
  }
  if (state.settings.memory) {
    const WayBack<uint32_t> way(cell.traits[kMemory][0]);
    facts.emplace_back(
        state.settings.has_runoff() ? "fertile ground" : "last meal",
        way.steps == 0 ? "here" : fmt::format("{} to the {}", way.steps, kCompass[way.direction]));
  }
  return inspection;
}

}  // namespace biotope::ecosystem
