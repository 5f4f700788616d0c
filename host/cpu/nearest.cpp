// The nearest item is nearly always in the three by three cells around the asker. A vector tests a
// row of them at once, with no branch to mispredict; the general search takes the rare rest.
#include "sim/core/nearest.hpp"
#include "host/cpu/backend.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/cpu/nearest.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace biotope::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, Sites::kPadding> kFloats;
constexpr hn::RebindToSigned<decltype(kFloats)> kInts;
constexpr Index kLanes = hn::MaxLanes(kFloats);

struct Candidate {
  float distance_squared;
  Index place;
  bool tied;
};

HWY_INLINE Candidate nearest_around(const PlaneView& plane, Vec2 centre, int column, int row,
                                    Index own_place) {
  const auto all = [](Index value) HWY_ATTR { return hn::Set(kInts, static_cast<int>(value)); };
  const auto nowhere = hn::Set(kFloats, kNowhere);
  auto first = nowhere;
  auto second = nowhere;
  auto first_places = hn::Zero(kInts);
  const int left = greater(column - 1, 0);
  const int right = lesser(column + 1, plane.x.highest);
  for (int y = greater(row - 1, 0); y <= lesser(row + 1, plane.y.highest); ++y) {
    Index place = plane.starts[plane.bucket(left, y)];
    const Index end = plane.starts[plane.bucket(right, y) + 1];
    do {
      const auto places = hn::Add(all(place), hn::Iota(kInts, 0));
      const auto wanted = hn::And(hn::Lt(places, all(end)), hn::Ne(places, all(own_place)));
      const auto dx =
          hn::Sub(hn::LoadU(kFloats, plane.sites.x + place), hn::Set(kFloats, centre.x));
      const auto dy =
          hn::Sub(hn::LoadU(kFloats, plane.sites.y + place), hn::Set(kFloats, centre.y));
      // Not fused, so as to round as the general search does.
      const auto squared = hn::IfThenElse(hn::RebindMask(kFloats, wanted),
                                          hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy)), nowhere);
      first_places =
          hn::IfThenElse(hn::RebindMask(kInts, hn::Lt(squared, first)), places, first_places);
      second = hn::Min(second, hn::Max(first, squared));
      first = hn::Min(first, squared);
      place += kLanes;
    } while (place < end);
  }
  const auto least = hn::MinOfLanes(kFloats, first);
  const auto winners = hn::Eq(first, least);
  alignas(64) int32_t places[kLanes];
  hn::Store(first_places, kInts, places);
  return {hn::GetLane(least),
          static_cast<Index>(places[greater<intptr_t>(hn::FindFirstTrue(kFloats, winners), 0)]),
          hn::CountTrue(kFloats, winners) + hn::CountTrue(kFloats, hn::Eq(second, least)) != 1};
}

HWY_NOINLINE void search_widely(const NearestSearch& search, Index asker) { search(asker); }

}  // namespace

void find_nearest_range(const NearestSearch& shared, Index begin, Index end) {
  constexpr Index kBatch = 64;
  const NearestSearch search = shared;
  const PlaneView& plane = search.quarry.plane;
  // Nothing outside the nine cells is this near, however positions round at the edge of a cell.
  const float rounding =
      0x1p-21F * static_cast<float>(greater(plane.x.highest, plane.y.highest) + 4);
  const float sure = lesser(plane.x.cell, plane.y.cell) * greater(1 - rounding, 0.0F);
  const float reach = search.quarry.reach;

  // Short loops, one after another, keep many askers in flight at once.
  for (; begin < end; begin += kBatch) {
    const Index size = lesser(kBatch, end - begin);
    const float* xs = search.askers.x + begin;
    const float* ys = search.askers.y + begin;
    int columns[kBatch];
    int rows[kBatch];
    Candidate candidates[kBatch];
    for (size_t i = 0; i < size; ++i) {
      columns[i] = plane.x.cell_of(xs[i]);
      rows[i] = plane.y.cell_of(ys[i]);
    }
    for (Index i = 0; i < size; ++i) {
      __builtin_prefetch(search.sightings + search.askers.item[begin + i], 1);
      candidates[i] =
          nearest_around(plane, {xs[i], ys[i]}, columns[i], rows[i], search.own_place(begin + i));
    }
    for (Index i = 0; i < size; ++i) {
      const auto [squared, place, tied] = candidates[i];
      Sighting& sighting = search.sightings[search.askers.item[begin + i]];
      if (squared <= lesser(sure * sure, reach * reach) && !tied) {
        sighting = {plane.sites.x[place] - xs[i], plane.sites.y[place] - ys[i], squared, place};
      } else if (squared > reach * reach && reach <= sure) {
        sighting = {};
      } else {
        search_widely(shared, begin + i);
      }
    }
  }
}

}  // namespace biotope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace biotope {

HWY_EXPORT(find_nearest_range);

void CpuBackend::find_nearest(const NearestSearch& search) {
  for_ranges("nearest", *search.count, 1024, [&](Index begin, Index end) {
    HWY_DYNAMIC_DISPATCH(find_nearest_range)(search, begin, end);
  });
}

}  // namespace biotope
#endif
