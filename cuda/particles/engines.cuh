#pragma once

#include "cuda/backend.cuh"
#include "sim/particles/pair_engine.hpp"

namespace biotope::particles {

std::unique_ptr<PairEngine> make_list_engine(CudaBackend& backend, const State& state,
                                             const ReachSummary& reaches);

std::unique_ptr<PairEngine> make_all_pairs_engine(CudaBackend& backend, const State& state,
                                                  const ReachSummary& reaches);

std::unique_ptr<PairEngine> make_small_box_engine(CudaBackend& backend, const State& state,
                                                  const ReachSummary& reaches);

}  // namespace biotope::particles
