#include "host/cpu/backend.hpp"
#include "sim/foragers/world.hpp"

namespace biotope::foragers {

void learn(CpuBackend& backend, const Learn& rule) {
  backend.for_each("learn", rule.brains.slots, rule);
}

const RegisterWorld<Foragers, CpuBackend> kRegistered(kWorldType);

}  // namespace biotope::foragers
