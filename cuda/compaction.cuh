// Stream compaction in two launches, each of which other work can share.
#pragma once

#include <cub/block/block_scan.cuh>

#include "cuda/backend.cuh"

namespace biotope {

/// The sum of `value` over the block's earlier threads, and in `total` over all of them.
__device__ inline Index sum_before(Index value, Index& total) {
  using Scan = cub::BlockScan<Index, kBlock, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  Scan(storage).ExclusiveSum(value, value, total);
  __syncthreads();
  return value;
}

/// One block calls `visit(i, sum of the earlier values, value)` for each value, and returns their
/// sum.
template <class Visit>
__device__ Index scan_by_block(const Index* values, Index count, const Visit& visit) {
  const Index share = divide_up(count, kBlock);
  const Index first = min(threadIdx.x * share, count);
  const Index end = min(first + share, count);
  Index own = 0;
  for (Index i = first; i < end; ++i) own += __ldcg(values + i);
  Index total;
  Index before = sum_before(own, total);
  for (Index i = first; i < end; ++i) {
    const Index value = __ldcg(values + i);
    visit(i, before, value);
    before += value;
  }
  return total;
}

/// True in the block that gets here last, which then sees what the others wrote. Nobody waits, and
/// the count of arrivals wraps back to zero.
__device__ inline bool is_last_block(Index* arrivals, Index blocks) {
  __threadfence();
  __syncthreads();
  const bool last = threadIdx.x == 0 && atomicInc(arrivals, blocks - 1) == blocks - 1;
  __threadfence();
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
  const Index total = scan_by_block(
      pass.offsets, blocks, [&](Index i, Index before, Index) { pass.offsets[i] = before; });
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
