#include "sim/particles/world.hpp"

#include "cuda/particles/engines.cuh"

namespace biotope::particles {

std::unique_ptr<PairEngine> make_pair_engine(CudaBackend& backend, const State& state,
                                             const ReachSummary& reaches) {
  if (reaches.laws.law.cutoff == Cutoff::kNone)
    return make_all_pairs_engine(backend, state, reaches);
  if (!reaches.fits_minimum_image(state.box)) return make_small_box_engine(backend, state, reaches);
  return make_list_engine(backend, state, reaches);
}

const RegisterWorld<Particles, CudaBackend> kRegistered(kWorldType);

}  // namespace biotope::particles
