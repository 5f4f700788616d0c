#include "cuda/flagged.cuh"
#include "sim/organisms/world.hpp"

namespace biotope::organisms {

template std::unique_ptr<World> Kind::build(CudaBackend&, const Snapshot&);

}  // namespace biotope::organisms
