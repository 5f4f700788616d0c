#include "sim/foragers/picture.hpp"

#include <fmt/format.h>

namespace biotope::foragers {

HeightField ground_field(const Settings& settings) {
  const Landscape& land = settings.land;
  const float per_unit =
      max(32 * land.frequency,
          max(24 / land.oasis_size, land.patch_radius > 0 ? 4 / land.patch_radius : 0));
  const auto samples = static_cast<Index>(clamped(
      max(land.width * per_unit, 2.0F * static_cast<float>(settings.scent.side)), 64.0F, 2048.0F));
  return {samples, samples, {}, Vec2(land.width)};
}

Display describe(const Settings& settings) {
  const Landscape& land = settings.land;
  Display display{
      .space = Display::Space::kOutdoors,
      .low = {0, 0, -land.amplitude / 2},
      .high = {land.width, land.width, land.amplitude / 2 + settings.creatures.body_size},
      .colourings = {"species", "lineage"},
      .brushes = {{"food", "Food that is eaten once", rgb(kFoodColour)},
                  {"creature",
                   "Mutants of the best creature; in a full world they displace the worst",
                   rgb(kCreatureColour)}},
      .can_erase = true,
      .can_move = true,
      .charts = {{Chart::Kind::kLines, "Skill", {"alignment", "diversity"}},
                 {.kind = Chart::Kind::kHistograms,
                  .title = "Creatures",
                  .names = {"generation", "health", "hunger", "reward"},
                  .table = "creatures"}}};
  if (settings.has_predators()) {
    const std::vector<std::string> both{"population", "predator_population"};
    display.brushes.push_back(
        {"predator", "Mutants of the best predator; in a full world they displace the worst",
         rgb(kPredatorColour)});
    display.charts.push_back({Chart::Kind::kLines, "Populations", both});
    display.charts.push_back({Chart::Kind::kPhase, "Predators against prey", both});
  }
  if (settings.creatures.layout.sectors > 0) {
    display.charts.push_back({Chart::Kind::kLines, "Herding", {"dispersion_index"}});
  }
  if (settings.social.commons) {
    display.charts.push_back(
        {Chart::Kind::kLines, "Giving", {"gift_share", "specialisation", "signal_honesty"}});
  }
  return display;
}

Legend legend(const Settings& settings, bool by_lineage) {
  if (by_lineage) return {"a colour for each founder", {{"food", rgb(kFoodColour)}}};
  Legend named{"species", {{"creature", rgb(kCreatureColour)}, {"food", rgb(kFoodColour)}}};
  if (settings.has_predators()) named.swatches.push_back({"predator", rgb(kPredatorColour)});
  if (settings.scent.side > 0) named.swatches.push_back({"scent", rgb(kScentColour)});
  return named;
}

Inspection inspect_brain(const Species& species, Index slot) {
  const BrainLayout& layout = species.traits.layout;
  return {{{"weights", fmt::to_string(species.traits.brain.weights)}},
          species.brains.network(slot, layout.sense_names(), layout.action_names())};
}

}  // namespace biotope::foragers
