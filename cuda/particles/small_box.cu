#include "cuda/particles/engines.cuh"
#include "sim/particles/ewald/small_box_engine.hpp"

namespace biotope::particles {

std::unique_ptr<PairEngine> make_small_box_engine(CudaBackend& backend, const State& state,
                                                  const ReachSummary& reaches) {
  return std::make_unique<SmallBoxEngine<CudaBackend>>(backend, state, reaches);
}

}  // namespace biotope::particles
