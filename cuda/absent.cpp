// Stands in for the back end in a build without CUDA.
#include "cuda/probe.hpp"
#include "sim/core/error.hpp"

namespace biotope {

CudaReport probe_cuda(int /*index*/) {
  return {CudaStatus::kNotBuilt,
          "this build has no CUDA; install the CUDA Toolkit, put nvcc on PATH and build again"};
}

std::unique_ptr<Device> open_cuda(int index) { throw InputError(probe_cuda(index).reason); }

}  // namespace biotope
