// Stream compaction in two launches, each of which other work can share.
#pragma once

#include <cub/block/block_scan.cuh>

#include "cuda/backend.cuh"

namespace biotope {

/// Adds 1 for each active lane to `counters[key]`, with one atomic for those that share a key, and
/// returns the lane's own number.
__device__ inline Index count_in_warp(uint32_t active, Index* counters, uint32_t key) {
  const uint32_t peers = __match_any_sync(active, key);
  const auto before = static_cast<Index>(__popc(peers & ((1U << threadIdx.x % kWarp) - 1)));
  Index first = 0;
  if (before == 0) first = atomicAdd(counters + key, static_cast<Index>(__popc(peers)));
  return __shfl_sync(active, first, __ffs(static_cast<int>(peers)) - 1) + before;
}

/// The same, without waiting for a number.
__device__ inline void tally_in_warp(uint32_t active, Index* counters, uint32_t key) {
  const uint32_t peers = __match_any_sync(active, key);
  if (threadIdx.x % kWarp == __ffs(static_cast<int>(peers)) - 1U) {
    atomicAdd(counters + key, static_cast<Index>(__popc(peers)));
  }
}

/// The sum of `value` over the block's earlier threads, and in `total` over all of them.
__device__ inline Index sum_before(Index value, Index& total) {
  using Scan = cub::BlockScan<Index, kBlock, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  Scan(storage).ExclusiveSum(value, value, total);
  __syncthreads();
  return value;
}

/// One block calls `visit(i, sum of the earlier values, value)` for each value, and returns their
/// sum. A thread takes a run of values at a time, whose loads are all in flight together.
template <Index kRun, class Address, class Visit>
__device__ Index scan_by_block(const Address& address_of, Index count, const Visit& visit) {
  Index sum = 0;
  for (Index start = 0; start < count; start += kRun * kBlock) {
    const Index first = start + threadIdx.x * kRun;
    Index run[kRun];
    Index own = 0;
#pragma unroll
    for (Index k = 0; k < kRun; ++k) {
      run[k] = first + k < count ? __ldcg(address_of(first + k)) : 0;
      own += run[k];
    }
    Index total;
    Index before = sum + sum_before(own, total);
#pragma unroll
    for (Index k = 0; k < kRun; ++k) {
      if (first + k < count) visit(first + k, before, run[k]);
      before += run[k];
    }
    sum += total;
  }
  return sum;
}

/// True in the block that gets here last, which then sees what the others wrote. Nobody waits, and
/// the count of arrivals wraps back to zero.
__device__ inline bool is_last_block(Index* arrivals, Index blocks) {
  // One thread's fences serve the block, through the barriers, as in a cooperative grid's sync.
  __syncthreads();
  bool last = false;
  if (threadIdx.x == 0) {
    __threadfence();
    last = atomicInc(arrivals, blocks - 1) == blocks - 1;
    if (last) __threadfence();
  }
  return __syncthreads_or(last ? 1 : 0) != 0;
}

/// Applies a rule, and counts each block's flags. The last block turns the counts into offsets, and
/// its threads then call `finish(total)`.
template <class Rule, class Finish>
struct CountFlags : Each<Rule> {
  Compaction compaction;
  Index* offsets;
  Index* arrivals;
  Finish finish;
};

template <class Rule, class Finish>
__device__ void run_block(const CountFlags<Rule, Finish>& pass, Index block) {
  const Index item = block * kBlock + threadIdx.x;
  if (item < pass.count) pass.rule(item);
  const int flagged = __syncthreads_count(item < pass.count && pass.compaction.flags[item] != 0);
  if (threadIdx.x == 0) pass.offsets[block] = static_cast<Index>(flagged);
  const Index blocks = divide_up(pass.count, kBlock);
  if (!is_last_block(pass.arrivals, blocks)) return;
  const Index total =
      scan_by_block<8>([&](Index i) { return pass.offsets + i; }, blocks,
                       [&](Index i, Index before, Index) { pass.offsets[i] = before; });
  if (threadIdx.x == 0) {
    pass.offsets[blocks] = total;
    *pass.compaction.count = total;
  }
  pass.finish(total);
}

struct ListFlags {
  const char* stage;
  Index count;
  Compaction compaction;
  const Index* offsets;  ///< One for each block, and the total.

  static size_t offset_bytes(Index items) { return (divide_up(items, kBlock) + 1) * sizeof(Index); }
};

__device__ inline void run_block(const ListFlags& pass, Index block) {
  const Index first = pass.offsets[block];
  if (first == pass.offsets[block + 1]) return;
  const Index item = block * kBlock + threadIdx.x;
  const bool flagged = item < pass.count && pass.compaction.flags[item] != 0;
  Index total;
  const Index before = sum_before(flagged ? 1 : 0, total);
  if (flagged) pass.compaction.listed[first + before] = item;
}

template <class Rule, class... Passes>
void compact_in_two_launches(CudaBackend& backend, const Each<Rule>& flagging,
                             const Compaction& compaction, const Passes&... after) {
  auto* offsets =
      reinterpret_cast<Index*>(backend.scratch(ListFlags::offset_bytes(flagging.count)));
  backend.launch_fused(
      CountFlags<Rule, InTurn<>>{flagging, compaction, offsets, backend.counters(1), {}});
  backend.launch_fused(ListFlags{flagging.stage, flagging.count, compaction, offsets}, after...);
}

}  // namespace biotope
