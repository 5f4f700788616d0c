// The nearest item is nearly always in the three by three cells around the query. A vector tests a
// row of them at once, with no branch to mispredict; the general search takes the rare rest.
#include "sim/agents/nearest.hpp"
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

using Floats = hn::Vec<decltype(kFloats)>;

/// Short loops over a batch, one after another, keep many queries in flight at once.
constexpr Index kBatch = 64;

/// The places of some cells of one row.
struct Run {
  Index begin;
  Index end;
};

HWY_INLINE auto all(Index value) { return hn::Set(kInts, static_cast<int>(value)); }

/// Calls `visit(places, wanted, dx, dy)` for each vector of a run. It takes `kSpan` places at a
/// time, and at least once: a span that nearly always holds the run spares a mispredicted branch.
template <Index kSpan, bool kOwn, class Visit>
HWY_INLINE void scan(const Sites& sites, Run run, Floats x, Floats y, Index own_place,
                     const Visit& visit) {
  auto places = hn::Add(all(run.begin), hn::Iota(kInts, 0));
  do {
    BIOTOPE_UNROLL
    for (Index lane = 0; lane < kSpan; lane += kLanes) {
      auto wanted = hn::Lt(places, all(run.end));
      if constexpr (kOwn) wanted = hn::AndNot(hn::Eq(places, all(own_place)), wanted);
      visit(places, hn::RebindMask(kFloats, wanted),
            hn::Sub(hn::LoadU(kFloats, sites.x + run.begin), x),
            hn::Sub(hn::LoadU(kFloats, sites.y + run.begin), y));
      run.begin += kLanes;
      places = hn::Add(places, all(kLanes));
    }
  } while (HWY_UNLIKELY(run.begin < run.end));
}

struct Candidate {
  float distance_squared;
  Index place;  ///< kNoIndex for a tie.
};

/// The two least distances that each lane has seen, and where it saw the first.
struct alignas(64) Lanes {
  float first[kLanes];
  float second[kLanes];
  int32_t places[kLanes];
};

template <bool kOwn>
HWY_INLINE void scan_cells(const Sites& sites, const Run (&runs)[3], Vec2 centre, Index own_place,
                           Lanes& lanes) {
  const Floats nowhere = hn::Set(kFloats, kNowhere);
  Floats first = nowhere;
  Floats second = nowhere;
  auto first_places = hn::Zero(kInts);
  BIOTOPE_UNROLL
  for (const Run run : runs) {
    scan < kLanes<8 ? kLanes : Sites::kPadding, kOwn>(
               sites, run, hn::Set(kFloats, centre.x), hn::Set(kFloats, centre.y), own_place,
               [&](auto places, auto wanted, Floats dx, Floats dy) HWY_ATTR {
                 // Not fused, so as to round as the general search does.
                 const Floats squared =
                     hn::IfThenElse(wanted, hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy)), nowhere);
                 first_places = hn::IfThenElse(hn::RebindMask(kInts, hn::Lt(squared, first)),
                                               places, first_places);
                 second = hn::Min(second, hn::Max(first, squared));
                 first = hn::Min(first, squared);
               });
  }
  hn::Store(first, kFloats, lanes.first);
  hn::Store(second, kFloats, lanes.second);
  hn::Store(first_places, kInts, lanes.places);
}

HWY_INLINE Candidate nearest_in(const Lanes& lanes) {
  const Floats first = hn::Load(kFloats, lanes.first);
  const Floats least = hn::MinOfLanes(kFloats, first);
  const auto winners = hn::Eq(first, least);
  const size_t equals = hn::CountTrue(kFloats, winners) +
                        hn::CountTrue(kFloats, hn::Eq(hn::Load(kFloats, lanes.second), least));
  const auto lane = static_cast<size_t>(hn::FindFirstTrue(kFloats, winners)) % kLanes;
  return {hn::GetLane(least), equals == 1 ? static_cast<Index>(lanes.places[lane]) : kNoIndex};
}

HWY_NOINLINE void search_widely(const NearestSearch& search, Index query) { search(query); }

}  // namespace

void find_nearest_range(const NearestSearch& shared, Index begin, Index end) {
  const NearestSearch search = shared;
  const PlaneView& plane = search.target.plane;
  const int columns = plane.x.highest + 1;
  // In cells: how positions can round at the edge of one.
  const float rounding = 0x1p-21F * static_cast<float>(max(plane.x.highest, plane.y.highest) + 4);
  // Nothing outside the nine cells is this near along an axis.
  const auto clearance = [rounding](const HashAxis& axis, float position, int cell) {
    const float within = position * axis.per_cell - static_cast<float>(cell);
    return axis.cell * max(1 + max(min(within, 1 - within), 0.0F) - rounding, 0.0F);
  };
  const float reach = search.target.reach;

  for (; begin < end; begin += kBatch) {
    const Index size = min(kBatch, end - begin);
    const float* xs = search.queries.x + begin;
    const float* ys = search.queries.y + begin;
    const Index* items = search.queries.item + begin;
    int firsts[3][kBatch];
    int widths[3][kBatch];
    float sures[kBatch];
    for (size_t i = 0; i < size; ++i) {
      const int column = plane.x.cell_of(xs[i]);
      const int left = max(column - 1, 0);
      sures[i] =
          min(clearance(plane.x, xs[i], column), clearance(plane.y, ys[i], plane.y.cell_of(ys[i])));
      BIOTOPE_UNROLL
      for (int k = 0; k < 3; ++k) {
        const int row = plane.y.cell_of(ys[i]) + k - 1;
        const int held = clamped(row, 0, plane.y.highest);
        firsts[k][i] = left + held * columns;
        widths[k][i] = held == row ? min(column + 2, columns) - left : 0;
      }
    }
    Run runs[kBatch][3];
    for (size_t i = 0; i < size; ++i) {
      BIOTOPE_UNROLL
      for (int k = 0; k < 3; ++k) {
        runs[i][k] = {plane.starts[firsts[k][i]], plane.starts[firsts[k][i] + widths[k][i]]};
      }
    }
    Lanes lanes[kBatch];
    for (Index i = 0; i < size; ++i) {
      // The upper rows are those that no earlier query has read.
      BIOTOPE_UNROLL
      for (int k = 1; k < 3; ++k) {
        __builtin_prefetch(plane.starts + firsts[k][i] + 2 * kBatch);
        __builtin_prefetch(plane.sites.x + runs[i][k].end + 2 * kBatch);
        __builtin_prefetch(plane.sites.y + runs[i][k].end + 2 * kBatch);
      }
      __builtin_prefetch(search.nearest + items[i], 1);
      if (const Index own = search.own_place(begin + i); own == kNoIndex) {
        scan_cells<false>(plane.sites, runs[i], {xs[i], ys[i]}, own, lanes[i]);
      } else {
        scan_cells<true>(plane.sites, runs[i], {xs[i], ys[i]}, own, lanes[i]);
      }
    }
    Candidate candidates[kBatch];
    for (Index i = 0; i < size; ++i) candidates[i] = nearest_in(lanes[i]);
    for (Index i = 0; i < size; ++i) {
      const auto [squared, place] = candidates[i];
      const float sure = sures[i];
      Neighbour& sighting = search.nearest[items[i]];
      if (squared <= min(sure * sure, reach * reach) && place != kNoIndex) {
        sighting = {plane.sites.x[place] - xs[i], plane.sites.y[place] - ys[i], squared, place};
      } else if (squared > reach * reach && reach <= sure) {
        sighting = {};
      } else {
        search_widely(shared, begin + i);
      }
    }
  }
}

void flag_contacts_range(const ContactSearch& shared, Index begin, Index end) {
  const ContactSearch search = shared;
  const PlaneView& plane = search.others;
  const int columns = plane.x.highest + 1;
  const float margin = PlaneView::widened(search.reach);
  const Floats reach = hn::Set(kFloats, search.reach);

  for (; begin < end; begin += kBatch) {
    const Index size = min(kBatch, end - begin);
    const float* xs = search.queries.sites.x + begin;
    const float* ys = search.queries.sites.y + begin;
    int lowest[kBatch];
    int highest[kBatch];
    int widths[kBatch];
    for (size_t i = 0; i < size; ++i) {
      const int left = plane.x.cell_of(xs[i] - margin);
      widths[i] = plane.x.cell_of(xs[i] + margin) + 1 - left;
      lowest[i] = left + plane.y.cell_of(ys[i] - margin) * columns;
      highest[i] = left + plane.y.cell_of(ys[i] + margin) * columns;
    }
    const auto test_row = [&](Index i, int first) HWY_ATTR {
      auto touched = hn::FirstN(kFloats, 0);
      scan<kLanes, true>(plane.sites, {plane.starts[first], plane.starts[first + widths[i]]},
                         hn::Set(kFloats, xs[i]), hn::Set(kFloats, ys[i]),
                         search.own_place(begin + i),
                         [&](auto, auto wanted, Floats dx, Floats dy) HWY_ATTR {
                           const auto near = hn::Lt(hn::Max(hn::Abs(dx), hn::Abs(dy)), reach);
                           touched = hn::Or(touched, hn::And(wanted, near));
                         });
      search.flags[begin + i] |= static_cast<uint8_t>(!hn::AllFalse(kFloats, touched));
    };
    // The few that reach into further rows are listed, which costs less than a branch.
    Index further[kBatch];
    Index listed = 0;
    for (Index i = 0; i < size; ++i) {
      test_row(i, lowest[i]);
      further[listed] = i;
      listed += lowest[i] != highest[i] ? 1 : 0;
    }
    for (const Index i : std::span(further, listed)) {
      for (int first = highest[i]; first > lowest[i]; first -= columns) test_row(i, first);
    }
  }
}

}  // namespace biotope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace biotope {

HWY_EXPORT(find_nearest_range);
HWY_EXPORT(flag_contacts_range);

void find_nearest(CpuBackend& backend, const NearestSearch& search) {
  backend.for_ranges("nearest", *search.count, 1024, [&](Index begin, Index end) {
    HWY_DYNAMIC_DISPATCH(find_nearest_range)(search, begin, end);
  });
}

void flag_contacts(CpuBackend& backend, const ContactSearch& search) {
  backend.for_ranges("collide", search.queries.present(), 2048, [&](Index begin, Index end) {
    HWY_DYNAMIC_DISPATCH(flag_contacts_range)(search, begin, end);
  });
}

}  // namespace biotope
#endif
