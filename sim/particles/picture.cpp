#include "sim/particles/picture.hpp"

#include <fmt/format.h>

#include "sim/particles/checks.hpp"

namespace biotope::particles {

Display describe(const Settings& settings) {
  const Box& box = settings.box;
  const bool flat = box.dimensions == 2;
  Display display{
      .space = flat ? Display::Space::kFlat : Display::Space::kVolume,
      .high = {box.length[0], box.length[1], flat ? 0 : box.length[2]},
      .colourings = {"species", "distance", "order", "grain"},
      .can_erase = true,
      .can_move = true,
      .stirring_speed = 0.02F * shortest_length(settings) / settings.dt,
      .charts = {
          {Chart::Kind::kLines, "Energy", {"kinetic_energy", "potential_energy", "total_energy"}},
          {Chart::Kind::kHistograms, "Particles", {"speed", "force"}, {}, "particles"}}};
  for (const Species& species : settings.species) {
    display.brushes.push_back(
        {species.name,
         fmt::format("Charge {:g}, mass {:g}, diameter {:g}; added at rest, where there is room",
                     species.charge, species.mass, species.diameter),
         species.element.colour});
  }
  for (const Molecule& molecule : settings.molecules) {
    // A script names its brush, so no two may have one name.
    const bool taken = std::ranges::count(settings.species, molecule.name, &Species::name) > 0;
    display.brushes.push_back(
        {molecule.name + (taken ? "-molecule" : ""),
         fmt::format("Stamps molecules of {} atoms, where there is room", molecule.atoms.count()),
         settings.species[molecule.atoms.species.front()].element.colour});
  }
  if (settings.bond_slots() > 0) {
    display.can_bond = true;
    display.colourings.emplace_back("molecule");
    display.charts.push_back({Chart::Kind::kLines, "Molecules", {"molecules", "bonds"}});
  }
  if (settings.has_axes()) {
    display.charts.insert(display.charts.begin(),
                          {Chart::Kind::kLines, "Order", {"nematic_order"}});
  }
  if (settings.membrane)
    display.charts.insert(display.charts.begin(), {Chart::Kind::kLines, "Vesicles", {"vesicles"}});
  if (settings.backbone)
    display.charts.insert(display.charts.begin(), {Chart::Kind::kLines, "Strands", {"strands"}});
  return display;
}

Legend legend_of(const std::string& colouring, const Settings& settings) {
  Legend legend{colouring == "grain" ? "a hue for each orientation" : colouring};
  if (colouring == "distance" || colouring == "order") {
    legend.ramp = colouring == "order" ? Ramp::kViridis : Ramp::kMagma;
    legend.high = colouring == "order" ? 1 : settings.box.length[0] / 2;
  }
  if (colouring != "species") return legend;
  for (const Species& species : settings.species)
    legend.swatches.push_back({species.name, species.element.colour});
  return legend;
}

void follow_bulk(const Box& box, const Moments& moments, Index count, Display& display) {
  for (int axis = 0; axis < box.dimensions; ++axis) {
    const double mean = moments.of[axis] / count;
    const double deviation = std::sqrt(std::max(moments.of[3 + axis] / count - mean * mean, 0.0));
    if (box.boundary[axis] != Boundary::kOpen || !std::isfinite(deviation)) continue;
    const double half = std::max(2 * deviation, box.length[axis] / 2.0);
    display.low[axis] = static_cast<float>(mean - half);
    display.high[axis] = static_cast<float>(mean + half);
  }
}

}  // namespace biotope::particles
