#include "host/cpu/particles/engines.hpp"
#include "sim/particles/ewald/small_box_engine.hpp"

namespace biotope::particles {

std::unique_ptr<PairEngine> make_small_box_engine(CpuBackend& backend, const State& state,
                                                  const ReachSummary& reaches) {
  return std::make_unique<SmallBoxEngine<CpuBackend>>(backend, state, reaches);
}

}  // namespace biotope::particles
