#include "host/cpu/backend.hpp"
#include "sim/foragers/world.hpp"

namespace biotope {

template std::unique_ptr<World> foragers::Kind::build(CpuBackend&, const Snapshot&);

}  // namespace biotope
