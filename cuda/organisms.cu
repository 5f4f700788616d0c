#include "sim/organisms/world.hpp"
#include "cuda/backend.cuh"

namespace biotope::organisms {

template std::unique_ptr<World> Kind::build(CudaBackend&, const Snapshot&);

}  // namespace biotope::organisms
