#include "sim/agents/population.hpp"

#include "cuda/agents/births.cuh"

namespace biotope {
namespace {

struct CountClaimants {
  const uint32_t* sorted;
  Index slots;
  Index* claimants;

  BIOTOPE_HD void operator()(Index rank) const {
    const bool claims = rank < slots && sorted[rank] != kNoClaim;
    if (!claims && (rank == 0 || sorted[rank - 1] != kNoClaim)) *claimants = rank;
  }
};

}  // namespace

/// A full sort, for editors: their claims may all be equal, which is the worst case for bins.
void rank_claims(CudaBackend& backend, const Ranking& ranking) {
  backend.sort(ranking.claims, ranking.spare, ranking.ranked, ranking.slots, 32);
  backend.for_each("rank", ranking.slots + 1,
                   CountClaimants{ranking.spare, ranking.slots, ranking.claimants});
}

template void plan_births_on_gpu(CudaBackend&, const BirthPlanning&, const Each<InTurn<>>&);

}  // namespace biotope
