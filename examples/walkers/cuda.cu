#include "cuda/backend.cuh"
#include "examples/walkers/walkers.hpp"

namespace biotope::walkers {

const RegisterWorld<Walkers, CudaBackend> kRegistered(kWorldType);

}  // namespace biotope::walkers
