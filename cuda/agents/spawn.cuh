// Births, with a warp to copy each child's brain.
#pragma once

#include "cuda/backend.cuh"
#include "sim/agents/heredity.hpp"

namespace biotope {

/// A stream that a warp draws from together, word for word as one thread would.
struct WarpRandom {
  Random origin;
  uint32_t used = 0;

  __device__ uint32_t below(uint32_t bound) { return Random::below(bound, origin.peek(used++)); }
};

/// Each lane draws one word. If mutation is not certain, a weight takes a word for the test, and
/// another for the noise if it passes: so a word is a test if an even run of passes comes before
/// it.
__device__ inline void copy_mutated(Genome child, Genome parent, uint32_t first, uint32_t end,
                                    Mutation mutation, WarpRandom& random) {
  const uint32_t lane = threadIdx.x % kWarp;
  while (first < end) {
    const float drawn = Random::fraction(random.origin.peek(random.used + lane));
    if (mutation.chance >= 1) {
      if (first + lane < end) child[first + lane] = parent[first + lane] + mutation.noise(drawn);
      random.used += min(end - first, kWarp);
      first += kWarp;
      continue;
    }
    const uint32_t passes = __ballot_sync(kWholeWarp, drawn < mutation.chance);
    const int run = lane == 0 ? 0 : __clz(static_cast<int>(~(passes << (kWarp - lane))));
    // The last lane has no neighbour to take its noise from.
    const bool tests = run % 2 == 0 && lane + 1 < kWarp;
    const uint32_t earlier = __ballot_sync(kWholeWarp, tests) & ((1U << lane) - 1);
    const uint32_t weight = first + static_cast<uint32_t>(__popc(earlier));
    const float noise = mutation.noise(__shfl_down_sync(kWholeWarp, drawn, 1));
    if (tests && weight < end) {
      child[weight] = drawn < mutation.chance ? parent[weight] + noise : parent[weight];
    }
    const uint32_t done = __ballot_sync(kWholeWarp, tests && weight < end);
    first += static_cast<uint32_t>(__popc(done));
    random.used += static_cast<uint32_t>(__popc(done) + __popc(done & passes));
  }
}

/// A block takes 32 arrivals at a time. Its first warp makes their bodies, a thread each, and then
/// its warps share out their brains.
template <class Rule>
__global__ void __launch_bounds__(kBlock, 1)
    spawn_kernel(const Index* arrivals, const __grid_constant__ Rule rule) {
  alignas(Inheritance) __shared__ std::byte storage[kWarp * sizeof(Inheritance)];
  auto* pending = reinterpret_cast<Inheritance*>(storage);
  for (Index first = blockIdx.x * kWarp; first < *arrivals; first += gridDim.x * kWarp) {
    const Index count = min(*arrivals - first, kWarp);
    if (threadIdx.x < count) pending[threadIdx.x] = rule(first + threadIdx.x);
    __syncthreads();
    for (Index nth = threadIdx.x / kWarp; nth < count; nth += kBlock / kWarp) {
      const Inheritance inheritance = pending[nth];
      inheritance.apply(rule.brains, WarpRandom{inheritance.random});
    }
    __syncthreads();
  }
}

template <class Rule>
void spawn_by_warps(CudaBackend& backend, const Index* arrivals, Index slots, const Rule& rule) {
  backend.launch("births", spawn_kernel<Rule>, slots, kBlock, arrivals, rule);
}

}  // namespace biotope
