#include "host/lib/devices.hpp"

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "cuda/probe.hpp"
#include "host/cpu/backend.hpp"

namespace biotope {

OpenedDevice open_device(const DeviceOptions& options) {
  if (options.backend != "auto" && options.backend != "cuda" && options.backend != "cpu") {
    throw InputError(
        fmt::format("the back end must be auto, cuda or cpu, not '{}'", options.backend));
  }
  if (options.device < 0 || options.threads < 0 || options.threads > 1024) {
    throw InputError("the device must be at least 0, and the threads from 0 to 1024");
  }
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
