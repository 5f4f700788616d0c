#include "host/cpu/machines_drive.hpp"
#include "sim/machines/world.hpp"

namespace biotope::machines {

template std::unique_ptr<World> Kind::build(CpuBackend&, const Snapshot&);

}  // namespace biotope::machines
