#pragma once

#include <memory>

#include "host/mpi/ranks.hpp"

namespace biotope::sweep {

/// As Open MPI, MPICH and its kin, and Slurm tell it; 1 without a launcher.
int launched_ranks();

/// Joins the other ranks if mpirun or srun started several, and is null otherwise.
std::unique_ptr<Ranks> join_ranks();

}  // namespace biotope::sweep
