// Finding and opening a GPU. This header is the same with and without CUDA in the build.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/engine/device.hpp"

namespace biotope {

enum class CudaStatus : uint8_t {
  kReady,
  kNotBuilt,
  kNoDriver,
  kDriverTooOld,
  kNoCard,
  kCardTooOld,
  kFailed,
};

struct Gpu {
  int index = 0;
  std::string name;
  int capability = 0;  ///< 90 for compute capability 9.0.
  int multiprocessors = 0;
  size_t memory_bytes = 0;
};

struct CudaReport {
  CudaStatus status = CudaStatus::kNotBuilt;
  std::string reason;  ///< Unless ready: why not, and the remedy.
  int driver_version = 0;
  int runtime_version = 0;
  std::vector<Gpu> gpus{};
};

/// It makes no context.
int count_gpus();

/// Whether GPU `index` can run this build.
CudaReport probe_cuda(int index = 0);

/// Call only if `probe_cuda(index)` is ready.
std::unique_ptr<Device> open_cuda(int index = 0);

/// For code that nvcc does not compile, and to which that class is incomplete.
CudaBackend& as_cuda(Device& device);

}  // namespace biotope
