#include "host/app/sweep/launcher.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/app/child.hpp"
#include "sim/engine/text.hpp"

namespace biotope::sweep {
namespace {

/// Beside the program in a build, and in its own folder once installed.
std::optional<Path> find_module() {
  for (const char* place : {"biotope-mpi.so", "../lib/biotope/biotope-mpi.so"}) {
    Path path = own_program().parent_path() / place;
    if (std::filesystem::exists(path)) return path;
  }
  return std::nullopt;
}

}  // namespace

int launched_ranks() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* value = std::getenv(name)) return parse_number<int>(value).value_or(1);
  }
  return 1;
}

std::unique_ptr<Ranks> join_ranks() {
  const int launched = launched_ranks();
  if (launched <= 1) return nullptr;
  const auto path = find_module();
  if (!path) {
    throw InputError(
        "this build has no MPI; run the sweep without a launcher, or install MPI (Debian: apt "
        "install libopenmpi-dev) and build again");
  }
  // Global and never closed, since MPI loads plugins of its own.
  void* module = dlopen(path->c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* join = module == nullptr ? nullptr : dlsym(module, "biotope_join_ranks");
  if (join == nullptr) {
    throw InputError(
        fmt::format("MPI cannot be loaded ({}); install it, or build Biotope here", dlerror()));
  }
  std::unique_ptr<Ranks> ranks(reinterpret_cast<decltype(&biotope_join_ranks)>(join)());
  if (ranks->place().size != launched) {
    throw InputError(fmt::format(
        "{} ranks were started but MPI sees {}; use the launcher of the MPI that Biotope was built "
        "with, or srun --mpi=pmix",
        launched, ranks->place().size));
  }
  return ranks;
}

}  // namespace biotope::sweep
