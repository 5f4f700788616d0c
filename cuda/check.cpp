#include "cuda/check.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "sim/core/error.hpp"

namespace biotope {

void check(cudaError_t status, const char* file, int line) {
  if (status == cudaSuccess) return;
  throw RunError(fmt::format("CUDA failed: {} ({} at {}:{})", cudaGetErrorString(status),
                             cudaGetErrorName(status),
                             std::filesystem::path(file).filename().string(), line));
}

}  // namespace biotope
