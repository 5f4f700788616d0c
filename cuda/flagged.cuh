#pragma once

#include "cuda/backend.cuh"

namespace biotope {

/// Each block packs its flagged items into its first warps. That keeps them nearly as full as a
/// list of all would, without the two launches that it takes to make one.
template <class Rule>
__global__ void __launch_bounds__(kBlock)
    flagged_kernel(Index count, const uint8_t* flags, const __grid_constant__ Rule rule) {
  __shared__ Index listed[kBlock];
  __shared__ Index size;
  if (threadIdx.x == 0) size = 0;
  __syncthreads();
  const Index item = thread_index();
  if (item < count && flags[item] != 0) listed[atomicAdd(&size, 1U)] = item;
  __syncthreads();
  if (threadIdx.x < size) rule(listed[threadIdx.x]);
}

template <class Rule>
void for_each_flagged(CudaBackend& backend, const char* stage, Index count, const uint8_t* flags,
                      const Rule& rule) {
  backend.launch(stage, flagged_kernel<Rule>, count, kBlock, count, flags, rule);
}

}  // namespace biotope
