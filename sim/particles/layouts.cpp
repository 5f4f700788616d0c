#include "sim/particles/layouts.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "sim/core/error.hpp"
#include "sim/core/random.hpp"

namespace biotope::particles {
namespace {

using Exact = glm::dvec3;
using Cell = glm::vec<3, int64_t>;

constexpr int kMostTries = 20000;

/// In a plane, z is 0.
Exact sides_of(const Box& box) {
  return {box.length[0], box.length[1], box.dimensions == 3 ? box.length[2] : 0};
}

/// The middle part of the box that the lattice and random layouts fill, cut into cells.
struct Region {
  Exact corner;
  Exact sides;
  Cell cells{1};

  /// At least `count` cells, as near to cubes as may be.
  Region(const Settings& settings, size_t count)
      : corner(sides_of(settings.box) * (1 - settings.fill) / 2.0),
        sides(sides_of(settings.box) * settings.fill) {
    while (cell_count() < count) {
      const Exact spacing = sides / Exact(cells);
      const double widest = std::max({spacing.x, spacing.y, spacing.z});
      ++cells[spacing.x == widest ? 0 : spacing.y == widest ? 1 : 2];
    }
  }

  [[nodiscard]] size_t cell_count() const { return cells.x * cells.y * cells.z; }
};

/// With more sites than particles, the empty ones are spread evenly.
std::vector<Vec3> lattice(const Settings& settings, size_t count) {
  const Region region(settings, count);
  std::vector<Vec3> places(count);
  for (size_t i = 0; i < count; ++i) {
    const auto site = static_cast<int64_t>(i * region.cell_count() / count);
    const Cell& n = region.cells;
    const Exact cell(site % n.x, site / n.x % n.y, site / n.x / n.y);
    places[i] = region.corner + (cell + 0.5) * region.sides / Exact(n);
  }
  return places;
}

/// Spheres placed so far, each listed in every cell that its bounding box touches.
class Packing {
 public:
  Packing(const Settings& settings, size_t count)
      : box_(settings.box), region_(settings, count), newest_(region_.cell_count(), kNone) {}

  [[nodiscard]] Vec3 draw_place(Random& random) const {
    const Exact share{random.word(), random.word(), random.word()};
    return region_.corner + share * 0x1p-32 * region_.sides;
  }

  bool add_if_clear(Vec3 place, float diameter) {
    bool clear = true;
    for_each_cell(place, diameter, [&](size_t cell) {
      for (size_t at = newest_[cell]; clear && at != kNone; at = entries_[at].older) {
        const double least = (double{diameter} + entries_[at].diameter) / 2;
        clear = distance(place, entries_[at].place) >= least;
      }
    });
    if (!clear) return false;
    for_each_cell(place, diameter, [&](size_t cell) {
      entries_.push_back({place, diameter, std::exchange(newest_[cell], entries_.size())});
    });
    return true;
  }

 private:
  static constexpr size_t kNone = ~size_t{0};

  struct Entry {
    Vec3 place;
    float diameter;
    size_t older;
  };

  [[nodiscard]] double distance(Vec3 a, Vec3 b) const {
    Exact apart = glm::abs(Exact(a) - Exact(b));
    for (int axis = 0; axis < 3; ++axis) {
      if (box_.periodic(axis)) apart[axis] = std::min(apart[axis], box_.length[axis] - apart[axis]);
    }
    return glm::length(apart);
  }

  /// Cells wrap around whatever the boundary, which at worst costs a needless comparison.
  template <class Visit>
  void for_each_cell(Vec3 place, float diameter, const Visit& visit) const {
    const Cell& n = region_.cells;
    const Exact per_cell = Exact(n) / glm::max(region_.sides, 1e-30);
    const Exact centre = Exact(place) - region_.corner;
    const Cell low(glm::floor(glm::max((centre - diameter / 2.0) * per_cell, -Exact(n))));
    const Cell high(glm::min((centre + diameter / 2.0) * per_cell, Exact(low + n) - 1.0) +
                    Exact(n));
    for (int64_t z = low.z + n.z; z <= high.z; ++z) {
      for (int64_t y = low.y + n.y; y <= high.y; ++y) {
        for (int64_t x = low.x + n.x; x <= high.x; ++x) {
          visit(static_cast<size_t>((z % n.z * n.y + y % n.y) * n.x + x % n.x));
        }
      }
    }
  }

  Box box_;
  Region region_;
  std::vector<size_t> newest_;
  std::vector<Entry> entries_;
};

/// One at a time, the largest first, each drawn again until it overlaps no other.
std::vector<Vec3> scatter(const Settings& settings, std::span<const float> diameters,
                          uint64_t seed) {
  std::vector<Index> order(diameters.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](Index i) { return diameters[i]; });
  Packing packing(settings, diameters.size() / 4);
  std::vector<Vec3> places(diameters.size());
  for (size_t placed = 0; placed < order.size(); ++placed) {
    const Index i = order[placed];
    Random random(seed, 0, i, Purpose::kParticlePlace);
    for (int tries = 0;
         !packing.add_if_clear(places[i] = packing.draw_place(random), diameters[i]);) {
      if (++tries < kMostTries) continue;
      throw InputError(fmt::format(
          "only {} of {} particles fit at random without overlap; lower density, or use layout = "
          "\"lattice\"",
          placed, order.size()));
    }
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
  if (settings.layout == Layout::kLattice) return lattice(settings, diameters.size());
  if (settings.layout == Layout::kRandom) return scatter(settings, diameters, seed);
  return balls(settings, diameters.size());
}

}  // namespace biotope::particles
