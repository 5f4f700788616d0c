#include "sim/organisms/picture.hpp"

#include <fmt/format.h>

namespace biotope::organisms {

Display describe(const Pond& pond) {
  const std::vector<std::string> genes(std::begin(kGeneNames), std::end(kGeneNames));
  const std::string& table = pond.population.table().name();
  Display display{.high = Vec3(pond.settings.size, 0),
                  .colourings = {"body", "lineage"},
                  .can_erase = true,
                  .can_move = true};
  Chart larder{Chart::Kind::kStacked, "food", {}};
  for (uint32_t fare = 0; fare < kFares; ++fare) {
    display.brushes.push_back({kFareNames[fare], "Scatters food", colour_of_fare(fare)});
    larder.names.push_back(fmt::format("{}_food", kFareNames[fare]));
    larder.colours.push_back(colour_of_fare(fare));
  }
  display.brushes.push_back({"organism", "With random genes and brain", colour_of_diet(0.5F)});
  display.charts = {{Chart::Kind::kLines,
                     "population",
                     {"population", "herbivores", "carnivores"},
                     {colour_of_diet(0.5F), colour_of_diet(0), colour_of_diet(1)}},
                    {Chart::Kind::kHistograms, "genes", genes, {}, table},
                    {Chart::Kind::kScatter, "gene against gene", genes, {}, table},
                    larder};
  return display;
}

Inspection inspect_organism(Device& device, const Pond& pond, Index slot) {
  const auto read = [&]<class T>(const T* column) {
    T value;
    device.download(&value, column + slot, sizeof value);
    return value;
  };
  const auto expressed = [&](const Span& span, Gene gene) {
    return fmt::format("{:.3g}", span.at(read(pond.bodies.genes[gene])));
  };
  const Anatomy& anatomy = pond.settings.anatomy;
  return {{{"adult radius", expressed(anatomy.size, kSize)},
           {"distance a step", expressed(anatomy.speed, kSpeed)},
           {"sees as far as", expressed(anatomy.sight, kSight)},
           {"meals in stomach",
            fmt::format("{} of {}", read(pond.bodies.stomach), pond.settings.digestion.stomach)}},
          pond.brains.network(slot, {"left sensor", "right sensor", "food type", "fullness"},
                              {"turn", "mouth"})};
}

void draw_scenery(Canvas& canvas, const Settings& settings) {
  const Supply& supply = settings.supply;
  const Vec3 half(settings.size.x / static_cast<float>(2 * supply.shores), settings.size.y / 2, 0);
  std::vector<Box> water;
  water.reserve(supply.shores);
  for (uint32_t strip = 0; strip < supply.shores; ++strip) {
    water.push_back({.centre = {half.x * static_cast<float>(2 * strip + 1), half.y, 0},
                     .half_size = half,
                     .colour = rgb(strip % 2 == 0 ? 0x0C222B : 0x241A20)});
  }
  canvas.add(water);
  canvas.add_frame({}, Vec3(settings.size, 0));

  Legend legend{canvas.colouring() == "lineage" ? "lineage" : "diet"};
  if (canvas.colouring() != "lineage") {
    legend.swatches = {{"herbivore", colour_of_diet(0)},
                       {"omnivore", colour_of_diet(0.5F)},
                       {"carnivore", colour_of_diet(1)}};
  }
  for (uint32_t fare = 0; fare < kFares; ++fare) {
    legend.swatches.push_back({kFareNames[fare], colour_of_fare(fare)});
  }
  canvas.explain(legend);
}

}  // namespace biotope::organisms
