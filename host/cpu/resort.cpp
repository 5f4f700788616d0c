// Few items move in a step, so only they are sorted, and merged into a copy of the rest.
#include <algorithm>
#include <vector>

#include "host/cpu/backend.hpp"
#include "sim/core/plane_hash.hpp"

namespace biotope {
namespace {

struct Moves {
  Index count;
  const Index* left;             ///< The places that they leave, rising.
  std::vector<uint32_t> bucket;  ///< Where they arrive, rising.
  std::vector<Index> from;       ///< For each arrival, the place that it left.
};

Moves sorted_moves(CpuBackend& backend, const Resorting& resorting) {
  const PlaneView& plane = resorting.plane;
  Index* left = resorting.scratch[0];
  uint32_t* buckets = resorting.scratch[1];
  Index count = 0;
  backend.select(plane.moved, left, &count, plane.capacity);
  for (Index i = 0; i < count; ++i) {
    buckets[i] = plane.bucket(plane.sites.position(left[i]));
    plane.moved[left[i]] = 0;
  }
  Moves moves{count, left, std::vector<uint32_t>(count), std::vector<Index>(count)};
  backend.sort(buckets, moves.bucket.data(), moves.from.data(), count,
               static_cast<int>(std::bit_width(plane.buckets)));
  for (Index& from : moves.from) from = left[from];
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

/// Writes the sites and the starts of a range of buckets. Arrivals go first in their bucket.
void merge(const Resorting& resorting, const Moves& moves, uint32_t begin, uint32_t end) {
  const PlaneView plane = resorting.plane;
  const Sites target = resorting.spare;
  const auto start_of = [&](uint32_t bucket) {
    return bucket > plane.buckets ? plane.capacity : plane.starts[bucket];
  };
  const auto below = [&](const uint32_t* values, uint32_t value) {
    return static_cast<Index>(std::lower_bound(values, values + moves.count, value) - values);
  };
  const Index first_gone = below(moves.left, start_of(begin));
  const Index last_gone = below(moves.left, start_of(end));
  const Index first_come = below(moves.bucket.data(), begin);
  const Index last_come = below(moves.bucket.data(), end);
  const Index limit = start_of(end) - last_gone + last_come;

  Index gone = first_gone;
  Index come = first_come;
  for (Index place = start_of(begin);;) {
    const Index leaving = gone < last_gone ? moves.left[gone] : start_of(end);
    const Index arriving = come < last_come ? start_of(moves.bucket[come]) : kNoIndex;
    const Index stop = lesser(leaving, arriving);
    copy_sites(plane.sites, place, target, place - gone + come, stop - place, limit);
    place = stop;
    if (arriving <= leaving) {
      const Index from = moves.from[come];
      target.put(place - gone + come, plane.sites.position(from), plane.sites.item[from]);
      ++come;
    } else if (gone < last_gone) {
      ++gone;
      ++place;
    } else {
      break;
    }
  }

  gone = first_gone;
  come = first_come;
  for (uint32_t bucket = begin; bucket < end; ++bucket) {
    while (gone < last_gone && moves.left[gone] < plane.starts[bucket]) ++gone;
    while (come < last_come && moves.bucket[come] < bucket) ++come;
    resorting.tallies[bucket] = plane.starts[bucket] - gone + come;
  }
}

}  // namespace

void CpuBackend::resort(const Resorting& resorting) {
  const Moves moves = sorted_moves(*this, resorting);
  if (moves.count == 0) return;
  PlaneView& plane = resorting.plane;
  for_ranges("rehash", plane.buckets + 1, 8192, [&](uint32_t begin, uint32_t end) {
    run_as(isa(), [&] { merge(resorting, moves, begin, end); });
  });
  std::swap(plane.sites, resorting.spare);
  copy(plane.starts, resorting.tallies, (size_t{plane.buckets} + 1) * sizeof(Index));
}

}  // namespace biotope
