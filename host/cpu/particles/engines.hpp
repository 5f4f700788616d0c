#pragma once

#include "host/cpu/backend.hpp"
#include "sim/particles/pair_engine.hpp"

namespace biotope::particles {

std::unique_ptr<PairEngine> make_cluster_engine(CpuBackend& backend, const State& state,
                                                const ReachSummary& reaches);

std::unique_ptr<PairEngine> make_all_pairs_engine(CpuBackend& backend, const State& state,
                                                  const ReachSummary& reaches);

std::unique_ptr<PairEngine> make_small_box_engine(CpuBackend& backend, const State& state,
                                                  const ReachSummary& reaches);

}  // namespace biotope::particles
