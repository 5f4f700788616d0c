#include "host/app/devices.hpp"

#include <fmt/format.h>

#include "cuda/probe.hpp"
#include "host/cpu/backend.hpp"
#include "sim/core/error.hpp"

namespace biotope {

OpenedDevice open_device(const DeviceOptions& options) {
  if (options.backend == "cpu") return {std::make_unique<CpuBackend>(options.threads), ""};
  const bool automatic = options.backend == "auto";
  const CudaReport cuda = probe_cuda(options.device);
  if (cuda.status == CudaStatus::kReady) {
    auto gpu = open_cuda(options.device);
    std::string choice = automatic ? fmt::format("using CUDA: found {}", gpu->name()) : "";
    return {std::move(gpu), std::move(choice)};
  }
  if (!automatic || options.device != 0) {
    throw InputError(fmt::format("CUDA cannot be used: {} (or use --backend cpu)", cuda.reason));
  }
  return {std::make_unique<CpuBackend>(options.threads),
          fmt::format("using the CPU: {}", cuda.reason)};
}

}  // namespace biotope
