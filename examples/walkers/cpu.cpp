#include "examples/walkers/walkers.hpp"
#include "host/cpu/backend.hpp"

namespace biotope::walkers {

const RegisterWorld<Walkers, CpuBackend> kRegistered(kWorldType);

}  // namespace biotope::walkers
