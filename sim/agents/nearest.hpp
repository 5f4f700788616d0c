// The nearest item in a plane hash: exact at any reach, with ties going to the lowest id.
#pragma once

#include <cfloat>

#include "sim/agents/plane_hash.hpp"

namespace biotope {

struct alignas(16) Neighbour {
  float dx = 0;  ///< From the query to the item.
  float dy = 0;
  float distance_squared = kNowhere;
  Index place = kNoIndex;

  [[nodiscard]] BIOTOPE_HD bool found() const { return place != kNoIndex; }
};

/// What is searched for.
struct SearchTarget {
  PlaneView plane;
  float reach = kNowhere;
  const uint64_t* ids = nullptr;  ///< By item. Without them, an item's number is its id.

  /// The nearest item within reach, but for the one at the place `except`.
  [[nodiscard]] BIOTOPE_HD Neighbour nearest(Vec2 centre, Index except = kNoIndex) const {
    // Finite, so that an item that has moved to nowhere is never the nearest.
    Neighbour best{.distance_squared = min(reach * reach, FLT_MAX)};
    const Index present = plane.present();
    const float span = plane.x.cell * static_cast<float>(plane.x.highest + 1) +
                       plane.y.cell * static_cast<float>(plane.y.highest + 1);
    for (float radius = kFirstRadius * max(plane.x.cell, plane.y.cell);; radius *= 2) {
      if (radius > min(reach, span)) radius = reach;
      const CellRange rows = plane.y.around(centre.y, radius);
      // When a long reach meets few items, looking at them all is less work than looking them up.
      if (static_cast<float>(present) <= 4 * rows.size()) {
        search_run(0, present, centre, except, best);
        break;
      }
      search_rows(rows, radius, centre, except, best);
      if (best.distance_squared <= radius * radius) break;
    }
#ifdef __CUDA_ARCH__
    if (plane.overflow.heads != nullptr) search_overflow(centre, except, best);
#endif
    if (!best.found()) return {};
    const Vec2 offset = plane.sites.position(best.place) - centre;
    return {offset.x, offset.y, best.distance_squared, best.place};
  }

 private:
  /// In cells. A warp waits for any lane that has to look again, so few must.
  static constexpr float kFirstRadius = 1.5F;

  /// The nearest rows first, so that what is found narrows the others.
  BIOTOPE_HD void search_rows(const CellRange& rows, float radius, Vec2 centre, Index except,
                              Neighbour& best) const {
    const int own = plane.y.cell_of(centre.y);
    int side = rows.centre - static_cast<float>(own) > 0.5F ? 1 : -1;
    const int turns = 2 * max(own - rows.first, rows.last - own);
    for (int turn = 0, row = own; turn <= turns; row += ++turn * side, side = -side) {
      const float gap = plane.y.gap(rows, row);
      const float left = min(radius * radius, best.distance_squared) - gap * gap;
      if (left < 0) break;
      if (row < rows.first || row > rows.last) continue;
      const float half = PlaneView::widened(sqrtf(left));
      search_run(plane.starts[plane.bucket(plane.x.cell_of(centre.x - half), row)],
                 plane.starts[plane.bucket(plane.x.cell_of(centre.x + half), row) + 1], centre,
                 except, best);
    }
  }

  [[nodiscard]] BIOTOPE_HD uint64_t id_at(Index place) const {
    const Index item = plane.sites.item[place];
    return ids != nullptr ? ids[item] : item;
  }

  BIOTOPE_HD void search_run(Index begin, Index end, Vec2 centre, Index except,
                             Neighbour& best) const {
#ifdef __CUDA_ARCH__
#pragma unroll 1  // Runs are short, and an unrolled loop spills registers.
#endif
    for (Index place = begin; place < end; ++place) consider(place, centre, except, best);
  }

  BIOTOPE_HD void search_overflow(Vec2 centre, Index except, Neighbour& best) const {
    const OverflowLists& lists = plane.overflow;
    const float radius = PlaneView::widened(sqrtf(best.distance_squared));
    const int left = plane.x.cell_of(centre.x - radius);
    const int right = plane.x.cell_of(centre.x + radius);
    const int bottom = plane.y.cell_of(centre.y - radius);
    const int top = plane.y.cell_of(centre.y + radius);
    const auto cells = static_cast<Index>((right - left + 1) * (top - bottom + 1));
    if (*lists.used <= cells) {
      for (Index link = *lists.used; link > 0; --link) {
        consider(lists.links[link].place, centre, except, best);
      }
      return;
    }
    for (int row = bottom, column = left; row <= top;) {
      for (Index link = lists.heads[plane.bucket(column, row)]; link != 0;
           link = lists.links[link].next) {
        consider(lists.links[link].place, centre, except, best);
      }
      row += column == right ? 1 : 0;
      column = column == right ? left : column + 1;
    }
  }

  BIOTOPE_HD void consider(Index place, Vec2 centre, Index except, Neighbour& best) const {
    const Vec2 offset = plane.sites.position(place) - centre;
    const float squared = offset.x * offset.x + offset.y * offset.y;
    // Without a branch but for ties, since in a warp some lane has nearly always found a nearer
    // one. A NaN is passed over: as the best so far, it would never end the search.
    bool better = squared < best.distance_squared;
    if (squared == best.distance_squared)
      better = !best.found() || id_at(place) < id_at(best.place);
    better &= place != except;
    best.distance_squared = better ? squared : best.distance_squared;
    best.place = better ? place : best.place;
  }
};

/// Many searches at once. The queries should be in the order of some
/// hash's cells, so that each finds in the cache what the last one read. Queries that are the
/// target's own sites do not find themselves.
struct NearestSearch {
  SearchTarget target;
  Sites queries;
  const Index* count;
  Index most;
  Neighbour* nearest;  ///< By the query's item.

  /// For every item that is present in `queries`.
  static NearestSearch by(const PlaneView& queries, const SearchTarget& target,
                          Neighbour* nearest) {
    return {target, queries.sites, queries.starts + queries.buckets, queries.capacity, nearest};
  }

  [[nodiscard]] BIOTOPE_HD Index own_place(Index query) const {
    return queries.x == target.plane.sites.x ? query : kNoIndex;
  }

  BIOTOPE_HD void operator()(Index query) const {
    nearest[queries.item[query]] = target.nearest(queries.position(query), own_place(query));
  }
};

void find_nearest(CpuBackend& backend, const NearestSearch& search);
void find_nearest(CudaBackend& backend, const NearestSearch& search);

struct ContactSearch {
  PlaneView queries;
  PlaneView others;
  float reach;
  uint8_t* flags;

  [[nodiscard]] BIOTOPE_HD Index own_place(Index query) const {
    return queries.sites.x == others.sites.x ? query : kNoIndex;
  }

  /// Calls `visit(place, offset from it to the query)` for each contact, in order of place.
  template <class Visit>
  BIOTOPE_HD void for_each_contact(Index query, const Visit& visit) const {
    const Vec2 centre = queries.sites.position(query);
    others.for_each_near(centre, reach, [&](Index place) {
      const Vec2 apart = centre - others.sites.position(place);
      const float widest = max(fabsf(apart.x), fabsf(apart.y));
      if ((place == own_place(query) ? reach : widest) < reach) visit(place, apart);
    });
  }

  BIOTOPE_HD void operator()(Index query) const {
    for_each_contact(query, [&](Index, Vec2) { flags[query] = 1; });
  }
};

/// Sets the flag of each query's place that has another item nearer than
/// `reach` along both axes. It clears none.
void flag_contacts(CpuBackend& backend, const ContactSearch& search);
void flag_contacts(CudaBackend& backend, const ContactSearch& search);

}  // namespace biotope
