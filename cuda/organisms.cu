#include "cuda/agents/kernels.cuh"
#include "cuda/backend.cuh"
#include "sim/organisms/world.hpp"

namespace biotope::organisms {

const RegisterWorld<Organisms, CudaBackend> kRegistered(kWorldType);

}  // namespace biotope::organisms
