// Choosing the parents without sorting every claim, in three launches. The claims are counted into
// bins; those in the bins that begin within the room are shortlisted; and each of those finds its
// rank by counting the better ones in its own bin.
#pragma once

#include "cuda/compaction.cuh"
#include "sim/agents/population.hpp"

namespace biotope {

struct ClaimBins {
  static constexpr uint32_t kBinsAnOctave = 64;
  static constexpr Index kBinsAThread = 17;
  static constexpr Index kBins = kBinsAThread * kBlock;
  static_assert(kBins >= 2 * 33 * kBinsAnOctave);

  Ranking ranking;  ///< Its spare words hold each claim's bin.
  uint32_t* best_claim;
  Index* tallies;
  Index* starts;
  Index* ends;
  Index* shortlisted;
  uint64_t* shortlist;  ///< Each claim above its slot.

  /// Bins that are busy together lie in different cache lines, whose atomics do not queue.
  __device__ static Index tally_of(Index bin) {
    return bin % kBinsAThread * kBlock + bin / kBinsAThread;
  }

  /// By the logarithm of its distance from an earlier step's best claim. The best claims then have
  /// bins nearly to themselves, however closely the scores are bunched.
  [[nodiscard]] __device__ Index bin_of(uint32_t claim) const {
    const uint32_t best = *best_claim;
    const float distance = __uint2float_rz(max(claim, best) - min(claim, best)) + 1;
    const Index step =
        min((bits_of(distance) - bits_of(1.0F)) / (0x800000 / kBinsAnOctave), kBins / 2 - 1);
    return claim < best ? kBins / 2 - 1 - step : kBins / 2 + step;
  }
};

template <class Rule>
struct ClaimAndBin {
  Rule rule;
  ClaimBins bins;

  __device__ void operator()(Index slot) const {
    rule(slot);
    const uint32_t claim = bins.ranking.claims[slot];
    if (claim == kNoClaim) return;
    const Index bin = bins.bin_of(claim);
    bins.ranking.spare[slot] = bin;
    tally_in_warp(__activemask(), bins.tallies, ClaimBins::tally_of(bin));
  }
};

/// For the threads of one block.
struct ScanBins {
  ClaimBins bins;
  PlanBirths plan;

  __device__ void operator()(Index room) const {
    if (threadIdx.x == 0) *bins.shortlisted = 0;
    const auto tally = [&](Index bin) { return bins.tallies + ClaimBins::tally_of(bin); };
    const Index claimants = scan_by_block<ClaimBins::kBinsAThread>(
        tally, ClaimBins::kBins, [&](Index bin, Index start, Index size) {
          if (size == 0) return;
          *tally(bin) = 0;
          bins.starts[bin] = bins.ends[bin] = start;
          if (start < room) atomicMax(bins.shortlisted, start + size);
        });
    if (threadIdx.x != 0) return;
    *bins.ranking.claimants = claimants;
    plan(0);
  }
};

struct Shortlist {
  ClaimBins bins;

  __device__ void operator()(Index slot) const {
    const uint32_t claim = bins.ranking.claims[slot];
    if (claim == kNoClaim) return;
    const Index bin = bins.ranking.spare[slot];
    if (bins.starts[bin] >= *bins.ranking.most) return;
    bins.shortlist[count_in_warp(__activemask(), bins.ends, bin)] = uint64_t{claim} << 32 | slot;
  }
};

/// A warp for each claim in turn, since thousands may tie and so share a bin.
struct RankInBin {
  static constexpr Index kMostWarps = 4096;

  ClaimBins bins;
  Index warps;

  __device__ void operator()(Index thread) const {
    for (Index nth = thread / kWarp; nth < *bins.shortlisted; nth += warps) {
      rank_claim(bins.shortlist[nth], thread % kWarp);
    }
  }

  __device__ void rank_claim(uint64_t own, Index lane) const {
    const auto slot = static_cast<Index>(own);
    const Index bin = bins.ranking.spare[slot];
    const Index most = *bins.ranking.most;
    Index rank = bins.starts[bin];
    for (Index first = rank, end = bins.ends[bin]; first < end && rank < most; first += kWarp) {
      const bool better = first + lane < end && bins.shortlist[first + lane] < own;
      rank += __popc(__ballot_sync(kWholeWarp, better));
    }
    if (lane != 0) return;
    if (rank < most) bins.ranking.ranked[rank] = slot;
    if (rank == 0) *bins.best_claim = static_cast<uint32_t>(own >> 32);
  }
};

template <class Rule, class... Passes>
void plan_births_on_gpu(CudaBackend& backend, const BirthPlanning& planning,
                        const Each<Rule>& claiming, const Passes&... beside) {
  constexpr Index kBins = ClaimBins::kBins;
  const Index slots = claiming.count;
  auto* shortlist = reinterpret_cast<uint64_t*>(backend.scratch(
      slots * sizeof(uint64_t) + (2 * kBins + 1) * sizeof(Index) + ListFlags::offset_bytes(slots)));
  auto* starts = reinterpret_cast<Index*>(shortlist + slots);
  Index* offsets = starts + 2 * kBins + 1;
  Index* arrivals = backend.counters(1 + kBins);
  const ClaimBins bins{.ranking = planning.ranking,
                       .best_claim = &planning.plan.population.birth_plan->best_claim,
                       .tallies = arrivals + 1,
                       .starts = starts,
                       .ends = starts + kBins,
                       .shortlisted = starts + 2 * kBins,
                       .shortlist = shortlist};
  backend.launch_fused(
      CountFlags<ClaimAndBin<Rule>, ScanBins>{{claiming.stage, slots, {claiming.rule, bins}},
                                              planning.free_slots,
                                              offsets,
                                              arrivals,
                                              {bins, planning.plan}},
      beside...);
  backend.launch_fused(ListFlags{"rank", slots, planning.free_slots, offsets},
                       each("rank", slots, Shortlist{bins}), planning.find_model);
  const Index warps = min(divide_up(slots, kWarp), RankInBin::kMostWarps);
  backend.for_each("rank", warps * kWarp, RankInBin{bins, warps});
}

}  // namespace biotope
