#include "host/cpu/backend.hpp"
#include "sim/machines/world.hpp"

namespace biotope::machines {

const RegisterWorld<Machines, CpuBackend> kRegistered(kWorldType);

}  // namespace biotope::machines
