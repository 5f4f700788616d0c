#include "bench/suite/rig.hpp"
#include "cuda/backend.cuh"
#include "sim/engine/lanes.hpp"

namespace biotope::bench {
namespace {

struct RunChains {
  static constexpr Index kEach = 8;

  float* values;
  Index threads;

  BIOTOPE_HD void operator()(Index thread) const {
    float chains[kEach];
    BIOTOPE_UNROLL
    for (Index k = 0; k < kEach; ++k) chains[k] = values[k * threads + thread];
#pragma unroll 32
    for (int round = 0; round < Rig::kRounds; ++round) {
      BIOTOPE_UNROLL
      for (float& x : chains) x = mul_add(x, Rig::kFactor, Rig::kOffset);
    }
    BIOTOPE_UNROLL
    for (Index k = 0; k < kEach; ++k) values[k * threads + thread] = chains[k];
  }
};

class CudaRig final : public RigOn<CudaBackend> {
 public:
  using RigOn::RigOn;

  double seconds(const std::function<void()>& queue) override { return backend.time(queue); }

  [[nodiscard]] size_t cache_bytes() const override {
    int bytes = 0;
    check(cudaDeviceGetAttribute(&bytes, cudaDevAttrL2CacheSize, backend.index()));
    return static_cast<size_t>(bytes);
  }

  void multiply_add(float* values, Index count) override {
    const Index threads = count / RunChains::kEach;
    backend.for_each("fma", threads, RunChains{values, threads});
  }
};

}  // namespace

std::unique_ptr<Rig> make_cuda_rig(Device& device) { return std::make_unique<CudaRig>(device); }

}  // namespace biotope::bench
