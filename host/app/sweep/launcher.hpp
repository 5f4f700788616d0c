#pragma once

#include <memory>

#include "host/mpi/ranks.hpp"

namespace biotope::sweep {

/// Joins the other ranks if mpirun or srun started several, and is null otherwise.
std::unique_ptr<Ranks> join_ranks();

}  // namespace biotope::sweep
