#include "cuda/backend.cuh"
#include "sim/ecosystem/world.hpp"

namespace biotope::ecosystem {

template std::unique_ptr<World> Kind::build(CudaBackend&, const Snapshot&);

}  // namespace biotope::ecosystem
