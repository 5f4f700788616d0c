#include "cuda/backend.cuh"
#include "sim/machines/world.hpp"

namespace biotope::machines {

/// Small blocks spread a few thousand trials over every multiprocessor, and leave each thread all
/// the registers that it needs.
constexpr uint32_t kDriveBlock = 32;

__global__ void __launch_bounds__(kDriveBlock)
    drive_kernel(Index count, const __grid_constant__ Drive rule) {
  const Index row = thread_index();
  if (row < count) rule.run<float>(row);
}

void drive(CudaBackend& backend, Index count, const Drive& rule) {
  backend.launch("drive", drive_kernel, count, kDriveBlock, count, rule);
}

template std::unique_ptr<World> Kind::build(CudaBackend&, const Snapshot&);

}  // namespace biotope::machines
