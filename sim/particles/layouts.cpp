#include "sim/particles/layouts.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/particles/packing.hpp"
#include "sim/particles/streams.hpp"

namespace biotope::particles {
namespace {

/// With more sites than particles, the empty ones are spread evenly. For alternating species, every
/// other row and layer runs backwards, so that each site is beside the last.
std::vector<Vec3> lattice(const Settings& settings, size_t count) {
  const Region region(settings.box, settings.fill, count);
  std::vector<Vec3> places(count);
  for (size_t i = 0; i < count; ++i) {
    const auto site = static_cast<int64_t>(i * region.cell_count() / count);
    const Cell& n = region.cells;
    const int64_t row = site / n.x;
    Exact cell(site % n.x, row % n.y, row / n.y);
    if (settings.layout == Layout::kAlternating) {
      if (row % 2 != 0) cell.x = Exact(n).x - 1 - cell.x;
      if (row / n.y % 2 != 0) cell.y = Exact(n).y - 1 - cell.y;
    }
    places[i] = region.corner + (cell + 0.5) * region.sides / Exact(n);
  }
  return places;
}

/// One at a time, the largest first, each drawn again until it overlaps no other.
std::vector<Vec3> scatter(const Settings& settings, std::span<const float> diameters,
                          uint64_t seed) {
  std::vector<Index> order(diameters.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](Index i) { return diameters[i]; });
  const Region region(settings.box, settings.fill, diameters.size() / 4);
  Packing packing(settings.box, region);
  std::vector<Vec3> places(diameters.size());
  for (size_t placed = 0; placed < order.size(); ++placed) {
    const Index i = order[placed];
    Random random(seed, 0, i, kPlaceStream);
    for (int tries = 0; !packing.is_clear(places[i] = region.draw_place(random), diameters[i]);) {
      if (++tries < kMostTries) continue;
      throw InputError(fmt::format(
          "only {} of {} particles fit at random without overlap; lower density, or use layout = "
          "\"lattice\"",
          placed, order.size()));
    }
    packing.add(places[i], diameters[i]);
  }
  return places;
}

/// The `count` sites of a lattice that are nearest to `centre`.
void add_ball(const Settings& settings, size_t count, Exact centre, std::vector<Vec3>& places) {
  const int dimensions = settings.box.dimensions;
  const double spacing = std::pow(settings.density, -1.0 / dimensions);
  const double radius = settings.cloud_size() / 2 / spacing + 1;
  const int most = static_cast<int>(radius);
  const int most_z = dimensions == 3 ? most : 0;
  std::vector<Vec3> sites;
  for (int z = -most_z; z <= most_z; ++z) {
    for (int y = -most; y <= most; ++y) {
      for (int x = -most; x <= most; ++x) {
        if (glm::length(Exact(x, y, z)) <= radius) sites.emplace_back(x, y, z);
      }
    }
  }
  std::ranges::stable_sort(sites, {}, [](Vec3 site) { return glm::dot(site, site); });
  for (size_t i = 0; i < count; ++i) places.emplace_back(centre + Exact(sites.at(i)) * spacing);
}

std::vector<Vec3> balls(const Settings& settings, size_t count) {
  const Exact centre = sides_of(settings.box) / 2.0;
  const bool two = settings.layout == Layout::kClouds;
  const Exact offset(two ? settings.separation / 2 : 0, 0, 0);
  if (two && settings.separation < settings.cloud_size()) {
    throw InputError(fmt::format("the clouds would overlap; set separation to at least {:.4g}",
                                 1.01 * settings.cloud_size()));
  }
  for (int axis = 0; axis < settings.box.dimensions; ++axis) {
    const double needed = settings.cloud_size() + 2 * offset[axis];
    if (settings.box.boundary[axis] == Boundary::kOpen) continue;
    if (static_cast<float>(needed) <= settings.box.length[axis]) continue;
    throw InputError(
        fmt::format("the layout needs a {} of {:.4g}; enlarge the box or raise density",
                    kSideKeys[axis], needed));
  }
  std::vector<Vec3> places;
  add_ball(settings, two ? count / 2 : count, centre - offset, places);
  if (two) add_ball(settings, count - count / 2, centre + offset, places);
  return places;
}

}  // namespace

std::vector<Vec3> lay_out(const Settings& settings, std::span<const float> diameters,
                          uint64_t seed) {
  if (settings.layout <= Layout::kAlternating) return lattice(settings, diameters.size());
  if (settings.layout == Layout::kRandom) return scatter(settings, diameters, seed);
  return balls(settings, diameters.size());
}

}  // namespace biotope::particles
