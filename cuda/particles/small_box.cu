#include "cuda/particles/engines.cuh"
#include "sim/particles/ewald/small_box_engine.hpp"

namespace biotope::particles {

std::unique_ptr<PairEngine> make_small_box_engine(CudaBackend& backend, const State& state,
                                                  const Census& census) {
  return std::make_unique<SmallBoxEngine<CudaBackend>>(backend, state, census);
}

}  // namespace biotope::particles
