#include "cuda/backend.cuh"
#include "sim/machines/launches.hpp"
#include "sim/machines/world.hpp"

namespace biotope::machines {

/// Small blocks spread a few thousand trials over every multiprocessor, and leave each thread all
/// the registers that it needs.
constexpr uint32_t kDriveBlock = 32;

template <class Rule>
__global__ void __launch_bounds__(kDriveBlock, 1)
    drive_kernel(Index first, Index rows, const __grid_constant__ Rule rule) {
  if (thread_index() >= rows) return;
  const Index nth = first + thread_index();
  rule.template run<float>(rule.grouped != nullptr ? rule.grouped[nth] : nth);
}

template <class Rule>
void drive_in_launches(CudaBackend& backend, Index count, const Rule& rule) {
  for_each_launch(count, rule.steps, rule.physics.substeps, [&](const Launch& launch) {
    Rule part = rule;
    part.steps = launch.steps;
    backend.launch("drive", drive_kernel<Rule>, launch.rows, kDriveBlock, launch.first, launch.rows,
                   part);
  });
}

void drive(CudaBackend& backend, Index count, const Drive& rule) {
  drive_in_launches(backend, count, rule);
}

void jointed::drive(CudaBackend& backend, Index count, const jointed::Drive& rule) {
  drive_in_launches(backend, count, rule);
}

const RegisterMachines<CudaBackend> kRegistered;

}  // namespace biotope::machines
