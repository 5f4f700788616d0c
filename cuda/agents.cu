// The tuned kernels of the living worlds.
#include "cuda/backend.cuh"
#include "sim/agents/brains.hpp"
#include "sim/agents/nearest.hpp"
#include "sim/agents/population.hpp"

namespace biotope {
namespace {

constexpr uint32_t kBrainBlock = 128;

/// One exponential and one reciprocal from the special function unit, good to 3e-7.
__device__ __forceinline__ float logistic(float x) {
  return __fdividef(1, 1 + __expf(fminf(-x, 40)));
}

/// A thread for each brain, so that a warp reads a tile's weights a cache line at a time, and each
/// only once. A layer's inputs are in registers, which takes a bound on its width at compile time.
/// Its outputs go through the thread's own column of shared memory, which can be indexed.
template <uint32_t kWidth>
__global__ void __launch_bounds__(kBrainBlock)
    think_kernel(const __grid_constant__ BrainView brains, const uint8_t* vacant) {
  constexpr Index kTile = TiledWeights::kTile;
  __shared__ float values[kWidth][kBrainBlock];
  const BrainShape& shape = brains.shape;
  const Index slot = thread_index();
  if (slot >= brains.slots || vacant[slot] != 0) return;

  float inputs[kWidth];
#pragma unroll
  for (uint32_t i = 0; i < kWidth; ++i) inputs[i] = i < shape.widths[0] ? brains.input(i)[slot] : 0;
  const float* weights = brains.genomes[slot].first;
  for (uint32_t layer = 0; layer < shape.layers; ++layer) {
    const uint32_t fan_in = shape.widths[layer];
    const uint32_t width = shape.widths[layer + 1];
    const bool sigmoid = layer + 1 == shape.layers && shape.output == Activation::kSigmoid;
    const float scale = sigmoid ? 1 : 2;
    for (uint32_t neuron = 0; neuron < width; ++neuron, weights += (fan_in + 1) * kTile) {
      // All loads come first, to be in flight together. They bypass the cache, since each is read
      // once.
      float sum = __ldcs(weights);
      float row[kWidth];
#pragma unroll
      for (uint32_t i = 0; i < kWidth; ++i) {
        row[i] = i < fan_in ? __ldcs(weights + (i + 1) * kTile) : 0;
      }
#pragma unroll
      for (uint32_t i = 0; i < kWidth; ++i) sum = fmaf(row[i], inputs[i], sum);
      values[neuron][threadIdx.x] = fmaf(scale, logistic(scale * sum), 1 - scale);
    }
#pragma unroll
    for (uint32_t i = 0; i < kWidth; ++i) inputs[i] = i < width ? values[i][threadIdx.x] : 0;
  }
  for (uint32_t i = 0; i < shape.widths[shape.layers]; ++i) {
    brains.output(i)[slot] = values[i][threadIdx.x];
  }
}

struct CountClaimants {
  const uint32_t* sorted;
  Index slots;
  Index* claimants;

  BIOTOPE_HD void operator()(Index rank) const {
    const bool claims = rank < slots && sorted[rank] != kNoClaim;
    if (!claims && (rank == 0 || sorted[rank - 1] != kNoClaim)) *claimants = rank;
  }
};

/// Copies each item to the spare arrays, and numbers it within its cell. Items are nearly in order
/// already, so the lanes that share a cell take their numbers with one atomic.
__global__ void __launch_bounds__(kBlock)
    tally_kernel(const __grid_constant__ PlaneView plane, Sites spare, Index* tallies,
                 Index* numbers) {
  const Index place = thread_index();
  const uint32_t active = __ballot_sync(kWholeWarp, place < plane.capacity);
  if (place >= plane.capacity) return;
  const Vec2 position = plane.sites.position(place);
  spare.put(place, position, plane.sites.item[place]);
  const uint32_t bucket = plane.bucket(position);
  const uint32_t peers = __match_any_sync(active, bucket);
  const auto before = static_cast<Index>(__popc(peers & ((1U << threadIdx.x % kWarp) - 1)));
  Index first = 0;
  if (before == 0) first = atomicAdd(tallies + bucket, static_cast<Index>(__popc(peers)));
  numbers[place] = __shfl_sync(active, first, __ffs(static_cast<int>(peers)) - 1) + before;
}

/// It also leaves the tallies at zero for the next time.
struct ScatterSite {
  PlaneView plane;
  Sites spare;
  const Index* numbers;
  Index* tallies;

  BIOTOPE_HD void operator()(Index place) const {
    const Vec2 position = spare.position(place);
    const uint32_t bucket = plane.bucket(position);
    const Index number = numbers[place];
    plane.sites.put(plane.starts[bucket] + number, position, spare.item[place]);
    if (number == 0) tallies[bucket] = 0;
  }
};

}  // namespace

void think(CudaBackend& backend, const BrainView& brains, const uint8_t* vacant) {
  const uint32_t widest = brains.shape.widest();
  const auto kernel = widest <= 8    ? think_kernel<8>
                      : widest <= 16 ? think_kernel<16>
                      : widest <= 32 ? think_kernel<32>
                                     : think_kernel<BrainShape::kMostWidth>;
  backend.launch("think", kernel, brains.slots, kBrainBlock, brains, vacant);
}

void rank_claims(CudaBackend& backend, const Ranking& ranking) {
  backend.sort(ranking.claims, ranking.spare, ranking.ranked, ranking.slots, 32);
  backend.for_each("rank", ranking.slots + 1,
                   CountClaimants{ranking.spare, ranking.slots, ranking.claimants});
}

/// A counting sort, which moves each item twice where a radix sort would move it three times and
/// then gather it.
void resort(CudaBackend& backend, const Resorting& resorting) {
  const Device::ProfileScope stage(backend, "rehash");
  const PlaneView& plane = resorting.plane;
  Index* numbers = resorting.scratch[0];
  backend.launch("rehash", tally_kernel, plane.capacity, kBlock, plane, resorting.spare,
                 resorting.tallies, numbers);
  backend.exclusive_scan(resorting.tallies, plane.starts, plane.buckets + 1);
  backend.for_each("rehash", plane.capacity,
                   ScatterSite{plane, resorting.spare, numbers, resorting.tallies});
}

void find_nearest(CudaBackend& backend, const NearestSearch& search) {
  backend.for_each_counted("nearest", search.count, search.most, search);
}

void flag_contacts(CudaBackend& backend, const ContactSearch& search) {
  const PlaneView& queries = search.queries;
  backend.for_each_counted("collide", queries.starts + queries.buckets, queries.capacity, search);
}

}  // namespace biotope
