// Few items move in a step, so only they are sorted, and merged into a copy of the rest.
#include <algorithm>
#include <cstring>
#include <vector>

#include "host/cpu/backend.hpp"
#include "sim/agents/plane_hash.hpp"

namespace biotope {
namespace {

struct Site {
  Vec2 position;
  Index item;
};

struct Moves {
  Index count;
  const Index* left;             ///< The places that they leave, rising.
  std::vector<uint32_t> bucket;  ///< Where they arrive, rising.
  std::vector<Site> sites;       ///< Of the arrivals, by item within a bucket.
};

Moves sorted_moves(CpuBackend& backend, const Resorting& resorting) {
  const PlaneView plane = resorting.plane;
  Index* left = resorting.scratch[0];
  uint32_t* buckets = resorting.scratch[1];
  Index count = 0;
  backend.select(plane.moved, left, &count, plane.capacity);
  std::vector<Site> leaving(count);
  for (Index i = 0; i < count; ++i) {
    leaving[i] = {plane.sites.position(left[i]), plane.sites.item[left[i]]};
    plane.moved[left[i]] = 0;
  }
  for (Index i = 0; i < count; ++i) buckets[i] = plane.bucket(leaving[i].position);
  Moves moves{count, left, std::vector<uint32_t>(count), std::vector<Site>(count)};
  std::vector<Index> order(count);
  backend.sort(buckets, moves.bucket.data(), order.data(), count,
               static_cast<int>(std::bit_width(plane.buckets)));
  for (Index i = 0; i < count; ++i) moves.sites[i] = leaving[order[i]];
  for (Index first = 0, end = 1; first < count; first = end++) {
    while (end < count && moves.bucket[end] == moves.bucket[first]) ++end;
    if (end - first > 1) {
      std::ranges::sort(std::span(moves.sites).subspan(first, end - first), {}, &Site::item);
    }
  }
  return moves;
}

/// Copies whole vectors, and so up to a vector too many, while that stays below `limit`.
void copy_sites(const Sites& source, Index from, const Sites& target, Index to, Index count,
                Index limit) {
  const auto copy = [&](Index at, Index size) {
    std::memcpy(target.x + to + at, source.x + from + at, size * sizeof(float));
    std::memcpy(target.y + to + at, source.y + from + at, size * sizeof(float));
    std::memcpy(target.item + to + at, source.item + from + at, size * sizeof(Index));
  };
  if (to + count + Sites::kPadding > limit) return copy(0, count);
  for (Index at = 0; at < count; at += Sites::kPadding) copy(at, Sites::kPadding);
}

/// How many of a rising run are below `value`. A window is counted without a branch, and is nearly
/// always enough. It is read whole, so that much must be there.
template <Index kWindow>
Index count_below(const Index* run, Index size, Index value) {
  Index count = 0;
#pragma GCC unroll 1  // Unrolling would stop it being vectorised.
  for (Index i = 0; i < kWindow; ++i) count += (i < size ? 1U : 0U) & (run[i] < value ? 1U : 0U);
  if (count < kWindow) return count;
  return static_cast<Index>(std::lower_bound(run + kWindow, run + size, value) - run);
}

/// A range of buckets, with the moves that leave it and those that arrive in it.
class Stretch {
 public:
  Stretch(const PlaneView& plane, const Moves& moves, uint32_t begin, uint32_t end)
      : plane_(plane),
        moves_(moves),
        begin_(begin),
        end_(end),
        first_gone_(below(moves.left, start_of(begin))),
        last_gone_(below(moves.left, start_of(end))),
        first_come_(below(moves.bucket.data(), begin)),
        last_come_(below(moves.bucket.data(), end)) {}

  void write_sites(const Sites& target) const {
    const Sites& sites = plane_.sites;
    const Index last = start_of(end_);
    const Index limit = last - last_gone_ + last_come_;
    Index place = start_of(begin_);
    Index gone = first_gone_;
    const auto copy_up_to = [&](Index stop, Index come) {
      for (;; ++gone) {
        const Index leaving = gone < last_gone_ ? moves_.left[gone] : last;
        const Index until = min(leaving, stop);
        copy_sites(sites, place, target, place - gone + come, until - place, limit);
        place = until;
        if (until == stop) return;
        ++place;
      }
    };
    for (Index come = first_come_; come < last_come_; ++come) {
      const Site& site = moves_.sites[come];
      const Index first = start_of(moves_.bucket[come]);
      const Index size = start_of(moves_.bucket[come] + 1) - first;
      copy_up_to(first + count_below<8>(sites.item + first, size, site.item), come);
      target.put(place - gone + come, site.position, site.item);
    }
    copy_up_to(last, last_come_);
  }

  /// Marks each move's effect on the next bucket, and sums the marks.
  void write_starts(Index* target) const {
    std::fill(target + begin_, target + end_, 0);
    uint32_t next = begin_;
    for (Index gone = first_gone_; gone < last_gone_; ++gone) {
      next += count_below<PlaneView::kStartsPadding>(plane_.starts + next, end_ - next,
                                                     moves_.left[gone] + 1);
      if (next < end_) --target[next];
    }
    for (Index come = first_come_; come < last_come_; ++come) {
      if (moves_.bucket[come] + 1 < end_) ++target[moves_.bucket[come] + 1];
    }
    Index shift = first_come_ - first_gone_;
    for (size_t bucket = begin_, end = end_; bucket < end; ++bucket) {
      shift += target[bucket];
      target[bucket] = plane_.starts[bucket] + shift;
    }
  }

 private:
  [[nodiscard]] Index start_of(uint32_t bucket) const {
    return bucket > plane_.buckets ? plane_.capacity : plane_.starts[bucket];
  }

  [[nodiscard]] Index below(const uint32_t* values, uint32_t value) const {
    return static_cast<Index>(std::lower_bound(values, values + moves_.count, value) - values);
  }

  PlaneView plane_;
  const Moves& moves_;
  uint32_t begin_;
  uint32_t end_;
  Index first_gone_;
  Index last_gone_;
  Index first_come_;
  Index last_come_;
};

}  // namespace

void resort(CpuBackend& backend, const Resorting& resorting) {
  const Device::ProfileScope stage(backend, "rehash");
  const Moves moves = sorted_moves(backend, resorting);
  if (moves.count == 0) return;
  PlaneView& plane = resorting.plane;
  backend.for_ranges("rehash", plane.buckets + 1, 8192, [&](uint32_t begin, uint32_t end) {
    run_as(backend.isa(), [&] {
      const Stretch stretch(plane, moves, begin, end);
      stretch.write_sites(resorting.spare);
      stretch.write_starts(resorting.tallies);
    });
  });
  std::swap(plane.sites, resorting.spare);
  std::swap(plane.starts, resorting.tallies);
}

}  // namespace biotope
