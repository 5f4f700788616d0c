// Stands in for the back end in a build without CUDA.
#include "biotope/error.hpp"
#include "cuda/interop.hpp"
#include "cuda/probe.hpp"

namespace biotope {

CudaReport probe_cuda(int /*index*/) {
  return {CudaStatus::kNotBuilt,
          "this build has no CUDA; install the CUDA Toolkit, put nvcc on PATH and build again"};
}

std::unique_ptr<Device> open_cuda(int index) { throw InputError(probe_cuda(index).reason); }

int count_gpus() { return 0; }

std::optional<int> gpu_of_gl_context() { return std::nullopt; }

BridgeMaker copying_bridges(int gpu) { throw InputError(probe_cuda(gpu).reason); }

// NOLINTNEXTLINE(performance-unnecessary-value-param)
BridgeMaker interop_bridges(int gpu, std::function<void(const std::string&)> /*notify*/) {
  return copying_bridges(gpu);
}

}  // namespace biotope
