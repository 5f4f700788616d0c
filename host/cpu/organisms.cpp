#include "host/cpu/backend.hpp"
#include "sim/organisms/world.hpp"

namespace biotope::organisms {

const RegisterWorld<Organisms, CpuBackend> kRegistered(kWorldType);

}  // namespace biotope::organisms
