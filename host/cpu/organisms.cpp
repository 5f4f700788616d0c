#include "host/cpu/backend.hpp"
#include "sim/organisms/world.hpp"

namespace biotope::organisms {

template std::unique_ptr<World> Kind::build(CpuBackend&, const Snapshot&);

}  // namespace biotope::organisms
