#include "sim/particles/world.hpp"

#include "host/cpu/particles/engines.hpp"

namespace biotope::particles {

std::unique_ptr<PairEngine> make_pair_engine(CpuBackend& backend, const State& state,
                                             const ReachSummary& reaches) {
  if (reaches.laws.law.cutoff == Cutoff::kNone)
    return make_all_pairs_engine(backend, state, reaches);
  if (!reaches.fits_minimum_image(state.box)) return make_small_box_engine(backend, state, reaches);
  return make_cluster_engine(backend, state, reaches);
}

const RegisterWorld<Particles, CpuBackend> kRegistered(kWorldType);

}  // namespace biotope::particles
