#include "host/cpu/backend.hpp"
#include "sim/machines/world.hpp"

namespace biotope::machines {

const RegisterMachines<CpuBackend> kRegistered;

}  // namespace biotope::machines
