// Items sorted by the cell that holds them. Cells that follow each other along x get buckets that
// follow each other, so a query reads a few runs of memory rather than many cells.
#pragma once

#include <bit>
#include <vector>

#include "sim/engine/buffer.hpp"
#include "sim/engine/hash_grid.hpp"

namespace biotope {

/// A position and a number that travels with it, in one 16-byte load.
struct alignas(16) Point {
  float x;
  float y;
  float z;
  float w;

  [[nodiscard]] BIOTOPE_HD Vec3 position() const { return {x, y, z}; }
};

/// Where an item is, and in which of the hash's grids.
struct Located {
  static constexpr uint32_t kAbsent = ~0U;

  Point point;
  uint32_t grid = 0;
};

/// Points that lie together in memory, and that a query has to look at.
struct PointRange {
  Index begin;
  Index end;

  /// How many box lengths to add to these points to bring them beside the query. Unless `placed`,
  /// that differs from point to point.
  glm::ivec3 periods{};
  bool placed = false;

  /// In a folded table other cells share the buckets, and `holds` must be asked about each point.
  bool shared = false;
  glm::ivec3 first_cell{};
  int cells = 0;

  [[nodiscard]] BIOTOPE_HD bool holds(const HashGrid& grid, Point point) const {
    return !shared ||
           grid.in_run(point.position(), first_cell.x, cells, first_cell.y, first_cell.z);
  }
};

struct HashView {
  const HashGrid* grids;
  const Index* starts;
  const Point* points;  ///< In sorted order, absent items last.
  const Index* order;   ///< The item that each point came from.

  /// Calls `visit(k, points[k])` once for every point of a grid within `reach` of `centre`, and for
  /// some that are further. On a periodic axis `centre` must be inside the box.
  template <class Visit>
  BIOTOPE_HD void for_each_near(uint32_t grid_index, Vec3 centre, float reach,
                                Visit&& visit) const {
    const HashGrid grid = grids[grid_index];
    for_each_run(grid, centre, reach, [&](const PointRange& run) {
      for (Index k = run.begin; k < run.end; ++k) {
        if (run.holds(grid, points[k])) visit(k, points[k]);
      }
    });
  }

  /// The same points, a run at a time.
  template <class Visit>
  BIOTOPE_HD void for_each_run(const HashGrid& grid, Vec3 centre, float reach,
                               Visit&& visit) const {
    const PointRange all{starts[grid.first_bucket], starts[grid.first_bucket + grid.buckets]};
    const CellRange ys = grid.y.around(centre.y, reach);
    const CellRange zs = grid.z.around(centre.z, reach);

    // When a long reach meets few items, looking at them all is less work than looking them up.
    const bool few = static_cast<float>(all.end - all.begin) <= 2 * ys.size() * zs.size();
    if (few || grid.x.around(centre.x, reach).size() > static_cast<float>(grid.buckets)) {
      return visit(all);
    }
    for (int z = zs.mirrored_first(); z <= zs.last; ++z) {
      if (z < zs.first) continue;
      const float gap_z = grid.z.gap(zs, z);
      for (int y = ys.mirrored_first(); y <= ys.last; ++y) {
        const float gap_y = grid.y.gap(ys, y);
        const float left = reach * reach - gap_y * gap_y - gap_z * gap_z;
        if (y < ys.first || left < 0) continue;
        visit_row(grid, grid.x.around(centre.x, sqrtf(left)), y, z, !ys.whole && !zs.whole, visit);
      }
    }
  }

 private:
  /// A row is one run of buckets, or more where it passes the end of the box or of a folded table.
  /// The part inside the box comes first, so that a warp's lanes take their long runs together.
  template <class Visit>
  BIOTOPE_HD void visit_row(const HashGrid& grid, CellRange xs, int y, int z, bool placed,
                            Visit& visit) const {
    for (int x = max(xs.first, grid.x.lowest), left = xs.last - xs.first + 1; left > 0;) {
      const glm::ivec3 cell(grid.x.wrap(x), grid.y.wrap(y), grid.z.wrap(z));
      const uint32_t bucket = grid.bucket(cell.x, cell.y, cell.z);
      const int cells = min(min(min(xs.last - x, grid.x.highest - cell.x) + 1, left),
                            static_cast<int>(grid.first_bucket + grid.buckets - bucket));
      const glm::ivec3 periods(clamped(x - cell.x, -1, 1), clamped(y - cell.y, -1, 1),
                               clamped(z - cell.z, -1, 1));
      visit(PointRange{starts[bucket], starts[bucket + static_cast<uint32_t>(cells)], periods,
                       placed && !xs.whole, grid.folded(), cell, cells});
      left -= cells;
      x = x + cells > xs.last ? xs.first : x + cells;
    }
  }
};

template <class Locate>
struct FindBucket {
  Locate locate;
  const HashGrid* grids;
  uint32_t absent_bucket;
  uint32_t* buckets;

  BIOTOPE_HD void operator()(Index i) const {
    const Located item = locate(i);
    buckets[i] = item.grid == Located::kAbsent ? absent_bucket
                                               : grids[item.grid].bucket(item.point.position());
  }
};

template <class Locate>
struct GatherPoint {
  Locate locate;
  const Index* order;
  Point* points;

  BIOTOPE_HD void operator()(Index k) const { points[k] = locate(order[k]).point; }
};

/// One or more grids over the same space. Items are sorted by grid, then bucket, then index.
class SpatialHash {
 public:
  SpatialHash(Device& device, Index capacity, std::vector<HashGrid> grids)
      : buckets_(chain(grids)),
        grids_(device, grids),
        host_grids_(std::move(grids)),
        starts_(device, size_t{buckets_} + 1),
        keys_(device, capacity),
        sorted_keys_(device, capacity),
        order_(device, capacity),
        points_(device, capacity) {}

  /// `locate(i)` gives a `Located` for each i below `count`.
  template <class Backend, class Locate>
  void build(Backend& backend, Index count, const Locate& locate) {
    const Device::ProfileScope stage(backend, "hash");
    backend.for_each("hash", count,
                     FindBucket<Locate>{locate, grids_.data(), buckets_, keys_.data()});
    backend.sort(keys_.data(), sorted_keys_.data(), order_.data(), count,
                 static_cast<int>(std::bit_width(buckets_)));
    backend.bucket_starts(sorted_keys_.data(), count, starts_.data(), buckets_);
    backend.for_each("hash", count, GatherPoint<Locate>{locate, order_.data(), points_.data()});
  }

  [[nodiscard]] uint32_t levels() const { return static_cast<uint32_t>(grids_.size()); }
  [[nodiscard]] const HashGrid& grid(uint32_t level) const { return host_grids_[level]; }

  [[nodiscard]] HashView view() const {
    return {grids_.data(), starts_.data(), points_.data(), order_.data()};
  }

 private:
  static uint32_t chain(std::vector<HashGrid>& grids) {
    uint32_t buckets = 0;
    for (HashGrid& grid : grids) {
      grid.first_bucket = buckets;
      buckets += grid.buckets;
    }
    return buckets;
  }

  uint32_t buckets_;
  Buffer<HashGrid> grids_;
  std::vector<HashGrid> host_grids_;
  Buffer<Index> starts_;
  Buffer<uint32_t> keys_;
  Buffer<uint32_t> sorted_keys_;
  Buffer<Index> order_;
  Buffer<Point> points_;
};

}  // namespace biotope
