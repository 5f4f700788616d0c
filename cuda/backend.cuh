#pragma once

#include "cuda/device.hpp"
#include "sim/engine/passes.hpp"
#include "sim/engine/reduction.hpp"

namespace biotope {

inline constexpr uint32_t kWarp = 32;
inline constexpr uint32_t kWholeWarp = 0xFFFFFFFFU;
inline constexpr uint32_t kBlock = 256;

__device__ __forceinline__ Index thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

/// Without the second bound, the assembler spills a few registers to fit more blocks.
template <class Rule>
__global__ void __launch_bounds__(kBlock, 1)
    for_each_kernel(Index count, const __grid_constant__ Rule rule) {
  const Index i = thread_index();
  if (i < count) rule(i);
}

/// A graph fixes the size of a launch, so there is a thread for the most that there could be.
template <class Rule>
__global__ void __launch_bounds__(kBlock, 1)
    for_each_counted_kernel(const Index* count, const __grid_constant__ Rule rule) {
  const Index i = thread_index();
  if (i < *count) rule(i);
}

// A pass has a `stage`, a `count` of threads, and an overload of `run_block`.

template <class Rule>
__device__ void run_block(const Each<Rule>& pass, Index block) {
  const Index item = block * kBlock + threadIdx.x;
  if (item < pass.count) pass.rule(item);
}

template <class Rule>
__device__ void run_block(const EachCounted<Rule>& pass, Index block) {
  const Index item = block * kBlock + threadIdx.x;
  if (item < *pass.used) pass.rule(item);
}

/// Each block packs its flagged items into its first warps. That keeps them nearly as full as a
/// list of all would, without the two launches that it takes to make one.
template <class Rule>
__device__ void run_block(const EachFlagged<Rule>& pass, Index block) {
  // A block takes its place on the card however few of its warps have work, so in a large launch
  // each gathers from several blocks' items.
  constexpr Index kMostRounds = 4;
  const Index items = kBlock * (pass.count > 1U << 19 ? kMostRounds : 1);
  __shared__ Index listed[kMostRounds * kBlock];
  __shared__ Index size;
  if (block * items >= pass.count) return;
  if (threadIdx.x == 0) size = 0;
  __syncthreads();
  const Index end = min((block + 1) * items, pass.count);
#pragma unroll 1
  for (Index item = block * items + threadIdx.x; item < end; item += kBlock) {
    if (pass.flags[item] != 0) listed[atomicAdd(&size, 1U)] = item;
  }
  __syncthreads();
#pragma unroll 1
  for (Index nth = threadIdx.x; nth < size; nth += kBlock) pass.rule(listed[nth]);
}

/// Horizontal fusion: each pass has a range of one launch's blocks.
template <class First, class... Others>
struct FusedPasses {
  First first;
  FusedPasses<Others...> others;

  explicit FusedPasses(const First& one, const Others&... rest) : first(one), others(rest...) {}

  __device__ void run(Index block) const {
    const Index blocks = divide_up(first.count, kBlock);
    block < blocks ? run_block(first, block) : others.run(block - blocks);
  }
};

template <class Only>
struct FusedPasses<Only> {
  Only only;

  explicit FusedPasses(const Only& one) : only(one) {}

  __device__ void run(Index block) const { run_block(only, block); }
};

template <class Passes>
__global__ void __launch_bounds__(kBlock, 1) fused_kernel(const __grid_constant__ Passes passes) {
  passes.run(blockIdx.x);
}

/// Merges a warp's values into its first lane, in a fixed tree.
template <class Result>
__device__ void merge_across_warp(Result& value) {
  static_assert(sizeof(Result) % sizeof(uint32_t) == 0);
#pragma unroll
  for (uint32_t distance = kWarp / 2; distance > 0; distance /= 2) {
    uint32_t words[sizeof(Result) / sizeof(uint32_t)];
    memcpy(words, &value, sizeof value);
#pragma unroll
    for (uint32_t& word : words) word = __shfl_down_sync(kWholeWarp, word, distance);
    Result other;
    memcpy(&other, words, sizeof other);
    value.merge(other);
  }
}

/// The same for a block, into its first thread.
template <class Result>
__device__ void merge_across_block(Result& value) {
  alignas(Result) __shared__ std::byte storage[kBlock / kWarp * sizeof(Result)];
  auto* warp_sums = reinterpret_cast<Result*>(storage);
  merge_across_warp(value);
  if (threadIdx.x % kWarp == 0) warp_sums[threadIdx.x / kWarp] = value;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (uint32_t warp = 1; warp < kBlock / kWarp; ++warp) value.merge(warp_sums[warp]);
}

/// Each block merges `chunk` items into its own element of `parts`. The bounds let a long rule have
/// all the registers it wants.
template <class Rule>
__global__ void __launch_bounds__(kBlock, 1)
    reduce_kernel(Index count, Index chunk, const __grid_constant__ Rule rule,
                  ResultOf<Rule>* parts) {
  ResultOf<Rule> sum;
  const Index first = blockIdx.x * chunk;
  const Index size = min(chunk, count - first);
  for (Index i = threadIdx.x; i < size; i += kBlock) sum.merge(rule(first + i));
  merge_across_block(sum);
  if (threadIdx.x == 0) parts[blockIdx.x] = sum;
}

template <class Result>
struct ReadPart {
  const Result* parts;

  BIOTOPE_HD Result operator()(Index i) const { return parts[i]; }
};

class CudaBackend final : public CudaDevice {
 public:
  static constexpr bool kOnHost = false;
  static constexpr std::string_view kName = "cuda";

  using CudaDevice::CudaDevice;
  using CudaDevice::scratch;

  template <class Rule>
  void for_each(const char* stage_name, Index count, const Rule& rule) {
    launch(stage_name, for_each_kernel<Rule>, count, kBlock, count, rule);
  }

  template <class Rule>
  void for_each_counted(const char* stage_name, const Index* count, Index most, const Rule& rule) {
    launch(stage_name, for_each_counted_kernel<Rule>, most, kBlock, count, rule);
  }

  template <class First, class... Others>
  void launch_fused(const First& first, const Others&... others) {
    using Passes = FusedPasses<First, Others...>;
    const Index threads = (round_up(first.count, kBlock) + ... + round_up(others.count, kBlock));
    launch(first.stage, fused_kernel<Passes>, threads, kBlock, Passes(first, others...));
  }

  template <class Rule>
  void reduce(const char* stage_name, Index count, const Rule& rule, ResultOf<Rule>* result) {
    using Result = ResultOf<Rule>;
    const ProfileScope stage(*this, stage_name);
    // The chunks follow from the count alone, and so does the order of the sum.
    constexpr Index kChunk = 8 * kBlock;
    const Index chunks = max(divide_up(count, kChunk), Index{1});
    auto* parts =
        chunks == 1 ? result : reinterpret_cast<Result*>(scratch(chunks * sizeof(Result)));
    launch(stage_name, reduce_kernel<Rule>, chunks * kBlock, kBlock, count, kChunk, rule, parts);
    if (chunks == 1) return;
    launch(stage_name, reduce_kernel<ReadPart<Result>>, kBlock, kBlock, chunks, chunks,
           ReadPart<Result>{parts}, result);
  }

  /// Launches a hand-written kernel with at least `threads` threads.
  template <class... Parameters>
  void launch(const char* stage_name, void (*kernel)(Parameters...), Index threads, uint32_t block,
              const std::type_identity_t<Parameters>&... arguments) {
    if (threads == 0) return;
    const ProfileScope stage(*this, stage_name);
    kernel<<<divide_up(threads, block), block, 0, stream()>>>(arguments...);
    launched();
  }

  /// For a library's call that queues work on `stream()`.
  template <class Call>
  void call_library(const char* stage_name, const Call& call) {
    const ProfileScope stage(*this, stage_name);
    call();
    launched();
  }

  /// Words that are zero between one call's launches and the next's. They grow as `scratch` does.
  Index* counters(size_t count) { return counters_.reserve(count); }

  std::unique_ptr<TableQueries> make_queries() override;

  void sort(const uint32_t* keys, uint32_t* sorted, Index* order, Index count, int bits) override;
  void exclusive_scan(const uint32_t* values, uint32_t* sums, Index count) override;
  void select(const uint8_t* flags, Index* chosen, Index* chosen_count, Index count) override;
  void bucket_starts(const uint32_t* sorted, Index count, Index* starts, uint32_t buckets) override;
  void permute(std::span<const PlaneCopy> host_planes, const Index* order, Index count) override;
  [[nodiscard]] bool permutes_in_place() const override { return false; }

 private:
  /// CUB is called twice: first without memory, to ask how much it needs.
  template <class Call>
  void run_cub(const char* stage_name, const Call& call) {
    const ProfileScope stage(*this, stage_name);
    size_t bytes = 0;
    check(call(nullptr, bytes));
    check(call(scratch(max(bytes, size_t{1})), bytes));
    launched();
  }

  /// 0, 1, 2... up to at least `count`.
  const Index* indices(Index count);

  Buffer<Index> indices_{*this};
  Buffer<Index> counters_{*this};
};

}  // namespace biotope
