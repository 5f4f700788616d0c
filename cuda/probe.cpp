#include "cuda/probe.hpp"

#include <fmt/format.h>

#include "cuda/check.hpp"
#include "cuda/device.hpp"

namespace biotope {
namespace {

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

CudaReport refused(CudaReport report, CudaStatus status, std::string reason) {
  cudaGetLastError();  // Leaves no error behind for a later check to trip over.
  report.status = status;
  report.reason = std::move(reason);
  return report;
}

CudaReport explain_missing_device(const CudaReport& report, cudaError_t error) {
  if (error == cudaErrorNoDevice || error == cudaSuccess) {
    return refused(report, CudaStatus::kNoCard,
                   "the NVIDIA driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES");
  }
  if (report.driver_version == 0) {
    return refused(report, CudaStatus::kNoDriver,
                   "no NVIDIA driver is installed; if this machine has an NVIDIA GPU, install one");
  }
  if (error == cudaErrorInsufficientDriver) {
    return refused(
        report, CudaStatus::kDriverTooOld,
        fmt::format("the NVIDIA driver supports CUDA {}, and this build needs {}; update "
                    "the driver, or build with an older toolkit",
                    version_text(report.driver_version), version_text(report.runtime_version)));
  }
  return refused(report, CudaStatus::kFailed,
                 fmt::format("CUDA does not start: {}", cudaGetErrorString(error)));
}

}  // namespace

int count_gpus() {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess) return count;
  cudaGetLastError();
  return 0;
}

CudaReport probe_cuda(int index) {
  CudaReport report{CudaStatus::kReady, ""};
  report.runtime_version = CUDART_VERSION;
  if (cudaDriverGetVersion(&report.driver_version) != cudaSuccess) report.driver_version = 0;
  int count = 0;
  const cudaError_t counted = cudaGetDeviceCount(&count);
  if (counted != cudaSuccess || count == 0) return explain_missing_device(report, counted);

  for (int gpu = 0; gpu < count; ++gpu) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, gpu));
    report.gpus.push_back({gpu, properties.name, properties.major * 10 + properties.minor,
                           properties.multiProcessorCount, properties.totalGlobalMem});
  }
  if (index >= count) {
    return refused(report, CudaStatus::kNoCard,
                   fmt::format("there is no GPU {}; --device goes up to {}", index, count - 1));
  }

  const Gpu& gpu = report.gpus[static_cast<size_t>(index)];
  cudaError_t loaded = cudaSetDevice(index);
  if (loaded == cudaSuccess) loaded = try_loading_kernels();
  if (loaded == cudaSuccess) return report;
  if (loaded == cudaErrorNoKernelImageForDevice || loaded == cudaErrorInvalidDeviceFunction) {
    return refused(report, CudaStatus::kCardTooOld,
                   fmt::format("{} is too old for this build; build with "
                               "-DCMAKE_CUDA_ARCHITECTURES={} and a toolkit that supports it",
                               gpu.name, gpu.capability));
  }
  if (loaded == cudaErrorUnsupportedPtxVersion) {
    return refused(report, CudaStatus::kDriverTooOld,
                   fmt::format("the NVIDIA driver is too old to compile this build for {}; update "
                               "it, or build with -DCMAKE_CUDA_ARCHITECTURES={}",
                               gpu.name, gpu.capability));
  }
  return refused(report, CudaStatus::kFailed,
                 fmt::format("{} cannot be used: {}", gpu.name, cudaGetErrorString(loaded)));
}

}  // namespace biotope
