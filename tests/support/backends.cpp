#include "tests/support/backends.hpp"

#include <cstdlib>

#include <fmt/format.h>

#include "cuda/probe.hpp"
#include "host/lib/devices.hpp"

namespace biotope::test {

bool skipped(bool missing, const std::string& reason) {
  if (missing) fmt::print("SKIPPED: {}\n", reason);
  return missing;
}

bool cuda_ready() {
  const CudaReport cuda = probe_cuda();
  const bool ready = cuda.status == CudaStatus::kReady;
  // Where a GPU is the point of the run, a skip must not pass for a success.
  if (std::getenv("BIOTOPE_REQUIRE_CUDA") != nullptr) REQUIRE_MESSAGE(ready, cuda.reason);
  return !skipped(!ready, cuda.reason);
}

bool emulated(const Backend& backend) {
  return backend == "cuda" && std::getenv("SOFTGPU") != nullptr;
}

std::unique_ptr<Device> open(const Backend& backend, int threads) {
  return open_device({backend, 0, threads}).device;
}

}  // namespace biotope::test
