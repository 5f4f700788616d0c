#include <algorithm>

#include "sim/particles/layouts.hpp"

namespace biotope::particles {
namespace {

void declare_galaxies(Parameters& parameters, Settings& settings) {
  GalaxyShape& galaxy = settings.galaxy;
  const auto length = [](const char* follows) {
    return ParameterOptions{.min = 1e-9, .max = 1e12, .unit = "length", .follows = follows};
  };
  parameters.bind(galaxy.scale_radius, "scale_radius", settings.cloud_size() / 4,
                  "Of a Plummer sphere, or of an exponential disc", length("count and density"));
  parameters.bind(galaxy.halo_radius, "halo_radius", 2 * galaxy.scale_radius,
                  "Of the Plummer sphere round each disc", length("scale_radius"));
  parameters.bind(galaxy.pericentre, "pericentre", 4 * galaxy.scale_radius,
                  "Of the parabola on which two discs start", length("scale_radius"));
  parameters.bind(galaxy.inclinations, "inclination", Numbers{0},
                  "The tilt about x of every disc, or of each of two; 180 reverses it",
                  {.min = -360, .max = 360, .unit = "degrees"});
  if (galaxy.inclinations.size() == 1) galaxy.inclinations.push_back(galaxy.inclinations[0]);
  if (galaxy.inclinations.size() != 2)
    parameters.refuse("inclination", "must be one or two angles");
  for (Species& species : settings.species) {
    parameters.bind(species.in_halo, "species." + species.name + ".halo", false,
                    "Whether it lies in the sphere round a disc");
  }
  if (settings.box.dimensions == 3 || !settings.lays_out_galaxies()) return;
  if (settings.layout == Layout::kPlummer ||
      std::ranges::count(settings.species, true, &Species::in_halo) > 0)
    parameters.refuse("layout", "has a sphere, which needs three dimensions");
  if (std::ranges::any_of(galaxy.inclinations,
                          [](double tilt) { return std::fmod(tilt, 180) != 0; }))
    parameters.refuse("inclination", "must be 0 or 180 in a plane");
}

}  // namespace

void declare_layout(Parameters& parameters, Settings& settings) {
  parameters.bind(settings.layout, "layout", "lattice",
                  "How the particles are placed at the start; alternating is a lattice whose "
                  "species take turns, as in rock salt",
                  {.choices = {"lattice", "alternating", "random", "ball", "clouds", "plummer",
                               "disc", "discs"}});
  parameters.bind(settings.density, "density", 0.5,
                  "Of the layout; it sizes the box, unless that is set",
                  {.min = 1e-12, .max = 1e9, .unit = "particles a unit of volume"});
  parameters.bind(
      settings.fill, "fill", settings.layout >= Layout::kBall ? 0.5 : 1,
      "The middle share of each side that the layout takes",
      {.min = 1e-6, .max = 1, .follows = "layout: 1 for lattices and random, else 0.5"});
  declare_galaxies(parameters, settings);
  double gap = 0;
  parameters.bind(gap, "gap", 0.5, "Between the two clouds, in their diameters",
                  {.min = 0, .max = 1e6});
  const double apart = settings.layout == Layout::kDiscs ? 14 * settings.galaxy.scale_radius
                                                         : (1 + gap) * settings.cloud_size();
  parameters.bind(settings.separation, "separation", apart,
                  "Between the centres of the two clouds or discs",
                  {.min = 0, .max = 1e9, .unit = "length", .follows = "gap, or scale_radius"});
  if (settings.layout == Layout::kDiscs && settings.separation < settings.galaxy.pericentre)
    parameters.refuse("separation", "must be at least pericentre");
  parameters.bind(settings.closing_speed, "closing_speed", 4,
                  "At which the two clouds approach each other",
                  {.min = -1e9, .max = 1e9, .unit = "length / time"});
  parameters.bind(settings.spin, "spin", 0, "Added at the start, about z through the box's middle",
                  {.min = -1e6, .max = 1e6, .unit = "radians / time"});
  for (Species& species : settings.species) {
    parameters.bind(species.cloud, "species." + species.name + ".cloud", 0,
                    "Which of two equal clouds or discs it fills first; 0 for both", {.max = 2});
  }
}

}  // namespace biotope::particles
