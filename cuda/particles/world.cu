#include "sim/particles/world.hpp"

#include "cuda/particles/engines.cuh"

namespace biotope::particles {

template <>
std::unique_ptr<PairEngine> make_pair_engine(CudaBackend& backend, const State& state,
                                             const Census& census) {
  if (census.laws.law.cutoff == Cutoff::kNone) return make_all_pairs_engine(backend, state, census);
  if (!census.fits_minimum_image(state.box)) return make_small_box_engine(backend, state, census);
  return make_list_engine(backend, state, census);
}

template std::unique_ptr<World> Kind::build(CudaBackend&, const Snapshot&);

}  // namespace biotope::particles
