#include "cuda/check.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "biotope/error.hpp"

namespace biotope {

namespace {

/// Those after which CUDA's documentation says that the process must be started again.
bool is_sticky(cudaError_t status) {
  switch (status) {
    case cudaErrorECCUncorrectable:
    case cudaErrorNvlinkUncorrectable:
    case cudaErrorIllegalAddress:
    case cudaErrorLaunchTimeout:
    case cudaErrorAssert:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
    case cudaErrorExternalDevice: return true;
    default: return false;
  }
}

}  // namespace

void check(cudaError_t status, const char* file, int line) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the check of the next launch would report it again.
  const std::string message =
      fmt::format("CUDA failed: {} ({} at {}:{})", cudaGetErrorString(status),
                  cudaGetErrorName(status), std::filesystem::path(file).filename().string(), line);
  if (is_sticky(status))
    throw DeviceLost(message + "; Biotope must be started again to use the GPU");
  throw RunError(message);
}

}  // namespace biotope
