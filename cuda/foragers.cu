#include "cuda/backend.cuh"
#include "sim/foragers/world.hpp"

namespace biotope {

template std::unique_ptr<World> foragers::Kind::build(CudaBackend&, const Snapshot&);

}  // namespace biotope
