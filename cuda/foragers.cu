#include "cuda/agents/kernels.cuh"
#include "cuda/backend.cuh"
#include "sim/foragers/world.hpp"

namespace biotope::foragers {

/// Each thread keeps its neurons in its own column of shared memory.
template <uint32_t kNeurons, uint32_t kThreads>
__global__ void __launch_bounds__(kThreads) learn_kernel(const __grid_constant__ Learn rule) {
  __shared__ float neurons[kNeurons][kThreads];
  const Index slot = thread_index();
  if (slot < rule.brains.slots) rule(slot, {&neurons[0][threadIdx.x], kThreads});
}

void learn(CudaBackend& backend, const Learn& rule) {
  constexpr uint32_t kFew = 32;
  const bool few = rule.brains.shape.neurons() <= kFew;
  backend.launch("learn", few ? learn_kernel<kFew, 128> : learn_kernel<Learn::kMostNeurons, kWarp>,
                 rule.brains.slots, few ? 128 : kWarp, rule);
}

const RegisterWorld<Foragers, CudaBackend> kRegistered(kWorldType);

}  // namespace biotope::foragers
