#include "cuda/backend.cuh"
#include "sim/machines/launches.hpp"
#include "sim/machines/world.hpp"

namespace biotope::machines {

/// Small blocks spread a few thousand trials over every multiprocessor, and leave each thread all
/// the registers that it needs.
constexpr uint32_t kDriveBlock = 32;

__global__ void __launch_bounds__(kDriveBlock)
    drive_kernel(Index first, Index rows, const __grid_constant__ Drive rule) {
  if (thread_index() >= rows) return;
  const Index nth = first + thread_index();
  rule.run<float>(rule.grouped != nullptr ? rule.grouped[nth] : nth);
}

void drive(CudaBackend& backend, Index count, const Drive& rule) {
  for_each_launch(count, rule.steps, rule.physics.substeps, [&](const Launch& launch) {
    Drive part = rule;
    part.steps = launch.steps;
    backend.launch("drive", drive_kernel, launch.rows, kDriveBlock, launch.first, launch.rows,
                   part);
  });
}

const RegisterWorld<Machines, CudaBackend> kRegistered(kWorldType);

}  // namespace biotope::machines
