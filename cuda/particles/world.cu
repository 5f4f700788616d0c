#include "sim/particles/world.hpp"

#include "cuda/particles/engines.cuh"

namespace biotope::particles {

template <>
std::unique_ptr<PairEngine> make_pair_engine(CudaBackend& backend, const State& state,
                                             const Census& census) {
  return census.levels.law.cutoff == Cutoff::kNone ? make_all_pairs_engine(backend, state, census)
                                                   : make_list_engine(backend, state, census);
}

template std::unique_ptr<World> Kind::build(CudaBackend&, const Snapshot&);

}  // namespace biotope::particles
