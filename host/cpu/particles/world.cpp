#include "sim/particles/world.hpp"

#include "host/cpu/particles/engines.hpp"

namespace biotope::particles {

template <>
std::unique_ptr<PairEngine> make_pair_engine(CpuBackend& backend, const State& state,
                                             const Census& census) {
  if (census.laws.law.cutoff == Cutoff::kNone) return make_all_pairs_engine(backend, state, census);
  if (!census.fits_minimum_image(state.box)) return make_small_box_engine(backend, state, census);
  return make_cluster_engine(backend, state, census);
}

template std::unique_ptr<World> Kind::build(CpuBackend&, const Snapshot&);

}  // namespace biotope::particles
