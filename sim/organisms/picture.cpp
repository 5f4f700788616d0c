#include "sim/organisms/picture.hpp"

#include <fmt/format.h>

namespace biotope::organisms {

Display describe(const State& state) {
  const std::vector<std::string> genes(std::begin(kGeneNames), std::end(kGeneNames));
  const std::string& table = state.population.table().name();
  Display display{.high = Vec3(state.settings.size, 0),
                  .colourings = {"body", "lineage"},
                  .can_erase = true,
                  .can_move = true};
  Chart food_chart{Chart::Kind::kStacked, "food", {}};
  for (uint32_t type = 0; type < kFoodTypes; ++type) {
    display.brushes.push_back({kFoodTypeNames[type], "Scatters food", colour_of_food(type)});
    food_chart.names.push_back(fmt::format("{}_food", kFoodTypeNames[type]));
    food_chart.colours.push_back(colour_of_food(type));
  }
  display.brushes.push_back({"organism", "With random genes and brain", colour_of_diet(0.5F)});
  display.charts = {{Chart::Kind::kLines,
                     "population",
                     {"population", "herbivores", "carnivores"},
                     {colour_of_diet(0.5F), colour_of_diet(0), colour_of_diet(1)}},
                    {Chart::Kind::kHistograms, "genes", genes, {}, table},
                    {Chart::Kind::kScatter, "gene against gene", genes, {}, table},
                    food_chart};
  if (state.encounters) display.charts.front().names.back() = "hunters";
  return display;
}

Inspection inspect_organism(Device& device, const State& state, Index slot) {
  const auto expressed = [&](const Span& span, Gene gene) {
    return fmt::format("{:.3g}", span.at(device.read(state.bodies.genes[gene] + slot)));
  };
  const Anatomy& anatomy = state.settings.anatomy;
  const AgentGroup group = state.settings.agent_group();
  return {{{"adult radius", expressed(anatomy.size, kSize)},
           {"distance a step", expressed(anatomy.speed, kSpeed)},
           {"sees as far as", expressed(anatomy.sight, kSight)},
           {"meals in stomach", fmt::format("{} of {}", device.read(state.bodies.stomach + slot),
                                            state.settings.digestion.stomach)}},
          state.brains.network(slot, group.senses, group.actions)};
}

void draw_scenery(Canvas& canvas, const Settings& settings) {
  const Supply& supply = settings.supply;
  const Vec3 half(settings.size.x / static_cast<float>(2 * supply.shores), settings.size.y / 2,
                  6 * settings.anatomy.size.most);
  std::vector<Box> water;
  water.reserve(supply.shores);
  for (uint32_t strip = 0; strip < supply.shores; ++strip) {
    water.push_back({.centre = {half.x * static_cast<float>(2 * strip + 1), half.y, 0},
                     .half_size = half,
                     .colour = rgb(strip % 2 == 0 ? 0x0A2C3A : 0x2A1E34)});
  }
  canvas.add(water, Material::kWater);
  canvas.add_frame({}, Vec3(settings.size, 0));

  Legend legend{canvas.colouring() == "lineage" ? "lineage" : "diet"};
  if (canvas.colouring() != "lineage") {
    legend.swatches = {{"herbivore", colour_of_diet(0)},
                       {"omnivore", colour_of_diet(0.5F)},
                       {"carnivore", colour_of_diet(1)}};
  }
  for (uint32_t type = 0; type < kFoodTypes; ++type) {
    legend.swatches.push_back({kFoodTypeNames[type], colour_of_food(type)});
  }
  canvas.explain(legend);
}

}  // namespace biotope::organisms
