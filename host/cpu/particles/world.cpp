#include "sim/particles/world.hpp"

#include "host/cpu/particles/engines.hpp"

namespace biotope::particles {

template <>
std::unique_ptr<PairEngine> make_pair_engine(CpuBackend& backend, const State& state,
                                             const Census& census) {
  return census.levels.law.cutoff == Cutoff::kNone ? make_all_pairs_engine(backend, state, census)
                                                   : make_cluster_engine(backend, state, census);
}

template std::unique_ptr<World> Kind::build(CpuBackend&, const Snapshot&);

}  // namespace biotope::particles
