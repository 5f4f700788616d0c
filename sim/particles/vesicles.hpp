// Counts closed membranes. The box is cut into cells, those near an atom of the membrane's species
// are walls, and the rest fall into connected regions. A region that reaches across the box is the
// outside, and any other that is large enough is the inside of a vesicle.
#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "sim/particles/connected_components.hpp"
#include "sim/particles/reactions/strands.hpp"
#include "sim/particles/settings.hpp"

namespace biotope::particles {

struct WallGrid {
  glm::ivec3 cells;
  Vec3 side;
  glm::bvec3 periodic;
  uint32_t* is_wall;

  [[nodiscard]] BIOTOPE_HD glm::ivec3 cell_at(Vec3 at) const {
    return glm::clamp(glm::ivec3(at / side), glm::ivec3(0), cells - 1);
  }

  [[nodiscard]] BIOTOPE_HD glm::ivec3 cell_of(Index index) const {
    const auto k = static_cast<int>(index);
    return {k % cells.x, k / cells.x % cells.y, k / cells.x / cells.y};
  }

  /// Of a cell that is at most one outside the grid; kNoAtom if that is beyond the box's wall.
  [[nodiscard]] BIOTOPE_HD Index index_of(glm::ivec3 cell) const {
    const glm::ivec3 wrapped = (cell + cells) % cells;
    if ((!periodic.x && wrapped.x != cell.x) || (!periodic.y && wrapped.y != cell.y) ||
        (!periodic.z && wrapped.z != cell.z)) {
      return kNoAtom;
    }
    return static_cast<Index>((wrapped.z * cells.y + wrapped.y) * cells.x + wrapped.x);
  }

  template <class Visit>
  BIOTOPE_HD void for_each_neighbour(Index k, const Visit& visit) const {
    if (is_wall[k] != 0) return;
    const glm::ivec3 cell = cell_of(k);
    for (int face = 0; face < 6; ++face) {
      const glm::ivec3 axis(face / 2 == 0, face / 2 == 1, face / 2 == 2);
      const Index next = index_of(cell + (face % 2 == 0 ? axis : -axis));
      if (next != kNoAtom && is_wall[next] == 0) visit(next);
    }
  }
};

/// A cell is a wall if its centre is within a cell's side of an atom.
struct MarkWalls {
  State state;
  WallGrid grid;
  uint32_t species;

  BIOTOPE_HD void operator()(Index i) const {
    if (state.species[i] != species) return;
    const Vec3 at = state.box.wrap(state.at(state.position, i));
    for (int k = 0; k < 27; ++k) {
      const glm::ivec3 cell = grid.cell_at(at) + glm::ivec3(k % 3, k / 3 % 3, k / 9) - 1;
      Vec3 gap = Vec3(cell) + 0.5F - at / grid.side;
      if (state.box.dimensions == 2) gap.z = 0;
      const Index index = grid.index_of(cell);
      if (index != kNoAtom && glm::dot(gap, gap) < 1) atomic_max(grid.is_wall + index, 1U);
    }
  }
};

/// Kept at the root cell of each region.
struct RegionTally {
  static constexpr uint32_t kLeastCells = 27;

  uint32_t cells = 0;
  uint32_t planes = 0;  ///< Which of four evenly spaced planes along each axis it meets.
  uint32_t strands = 0;

  [[nodiscard]] BIOTOPE_HD bool is_outside() const {
    return (planes & 0xF) == 0xF || (planes & 0xF0) == 0xF0 || (planes & 0xF00) == 0xF00;
  }
};

struct TallyCell {
  WallGrid grid;
  const Index* root;
  RegionTally* regions;

  BIOTOPE_HD void operator()(Index k) const {
    if (grid.is_wall[k] != 0) return;
    const glm::ivec3 cell = grid.cell_of(k);
    const auto plane = [](int at, int cells) {
      const int quarter = max(cells / 4, 1);
      return at % quarter == 0 && at / quarter < 4 ? 1U << at / quarter : 0U;
    };
    RegionTally& region = regions[root[k]];
    atomic_add(&region.cells, 1);
    atomic_or(&region.planes, plane(cell.x, grid.cells.x) | plane(cell.y, grid.cells.y) << 4 |
                                  plane(cell.z, grid.cells.z) << 8);
  }
};

struct TallyStrand {
  State state;
  Strands strands;
  WallGrid grid;
  const Index* root;
  RegionTally* regions;

  BIOTOPE_HD void operator()(Index i) const {
    if (!strands.starts_at(i)) return;
    const Index cell = grid.index_of(grid.cell_at(state.box.wrap(state.at(state.position, i))));
    atomic_add(&regions[root[cell]].strands, 1);
  }
};

struct VesicleTotals {
  uint32_t vesicles = 0;
  uint32_t protocells = 0;  ///< Vesicles that hold a strand.
  uint32_t strands_outside = 0;

  BIOTOPE_HD void merge(const VesicleTotals& other) {
    vesicles += other.vesicles;
    protocells += other.protocells;
    strands_outside += other.strands_outside;
  }
};

struct VesicleAt {
  const RegionTally* regions;

  BIOTOPE_HD VesicleTotals operator()(Index k) const {
    const RegionTally region = regions[k];
    if (region.is_outside()) return {0, 0, region.strands};
    if (region.cells < RegionTally::kLeastCells) return {};
    return {1, region.strands > 0 ? 1U : 0U};
  }
};

class VesicleCounter {
 public:
  VesicleCounter(Device& device, const Box& box, const MembraneGrid& membrane)
      : species_(membrane.species),
        count_(static_cast<Index>(membrane.cells.x * membrane.cells.y * membrane.cells.z)),
        is_wall_(device, count_),
        regions_(device, count_),
        components_(device, count_),
        totals_(device),
        grid_{membrane.cells,
              Vec3(box.length[0], box.length[1], box.length[2]) / Vec3(membrane.cells),
              {box.periodic(0), box.periodic(1), box.periodic(2)},
              is_wall_.data()} {}

  template <class Backend>
  VesicleTotals count(Backend& backend, const State& state, const Strands& strands) {
    const Device::ProfileScope stage(backend, "vesicles");
    is_wall_.fill_bytes(0);
    regions_.fill_bytes(0);
    backend.for_each("vesicles", state.count, MarkWalls{state, grid_, species_});
    const Index* root = components_.roots(backend, count_, grid_);
    backend.for_each("vesicles", count_, TallyCell{grid_, root, regions_.data()});
    backend.for_each("vesicles", state.count,
                     TallyStrand{state, strands, grid_, root, regions_.data()});
    return totals_(backend, count_, VesicleAt{regions_.data()});
  }

 private:
  uint32_t species_;
  Index count_;
  Buffer<uint32_t> is_wall_;
  Buffer<RegionTally> regions_;
  ConnectedComponents components_;
  Totals totals_;
  WallGrid grid_;
};

}  // namespace biotope::particles
