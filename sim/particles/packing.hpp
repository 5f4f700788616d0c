// Placing spheres at random without overlap.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "sim/engine/random.hpp"
#include "sim/particles/box.hpp"

namespace biotope::particles {

using Exact = glm::dvec3;
using Cell = glm::vec<3, int64_t>;

inline constexpr int kMostTries = 20000;

/// In a plane, z is 0.
inline Exact sides_of(const Box& box) {
  return {box.length[0], box.length[1], box.dimensions == 3 ? box.length[2] : 0};
}

/// The middle part of the box that a layout fills, cut into cells.
struct Region {
  Exact corner;
  Exact sides;
  Cell cells{1};

  /// At least `count` cells, as near to cubes as may be.
  Region(const Box& box, double fill, size_t count)
      : corner(sides_of(box) * (1 - fill) / 2.0), sides(sides_of(box) * fill) {
    while (cell_count() < count) {
      const Exact spacing = sides / Exact(cells);
      const double widest = std::max({spacing.x, spacing.y, spacing.z});
      ++cells[spacing.x == widest ? 0 : spacing.y == widest ? 1 : 2];
    }
  }

  [[nodiscard]] size_t cell_count() const { return cells.x * cells.y * cells.z; }

  [[nodiscard]] Vec3 draw_place(Random& random) const {
    const Exact share{random.word(), random.word(), random.word()};
    return corner + share * 0x1p-32 * sides;
  }
};

/// Spheres placed so far, each listed in every cell that its bounding box touches.
class Packing {
 public:
  Packing(const Box& box, const Region& region)
      : box_(box), region_(region), newest_(region.cell_count(), kNone) {}

  [[nodiscard]] bool is_clear(Vec3 place, float diameter) const {
    bool clear = true;
    for_each_cell(place, diameter, [&](size_t cell) {
      for (size_t at = newest_[cell]; clear && at != kNone; at = entries_[at].older) {
        const double least = (double{diameter} + entries_[at].diameter) / 2;
        clear = distance(place, entries_[at].place) >= least;
      }
    });
    return clear;
  }

  void add(Vec3 place, float diameter) {
    for_each_cell(place, diameter, [&](size_t cell) {
      entries_.push_back({place, diameter, std::exchange(newest_[cell], entries_.size())});
    });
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

}  // namespace biotope::particles
