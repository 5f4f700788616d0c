// Steps a world in batches, with its logs, dumps and checkpoints in between.
#pragma once

#include <string>

#include "host/app/simulation.hpp"
#include "host/io/run_folder.hpp"
#include "sim/core/run_settings.hpp"

namespace biotope {

struct RunResult {
  double seconds = 0;  ///< Stepping only.
  std::string digest{};
  Metrics metrics{};
};

/// Stops early, with a checkpoint, if a signal asks it to. `folder` may be null. With a `batch` of
/// 0, steps are taken as many at once as lets a signal be heard soon.
RunResult run_until(uint64_t last_step, const Simulation& simulation, RunFolder* folder,
                    uint64_t batch = 0);

/// Where a run that has no folder is saved if it is cut short.
Path rescue_path(const World& world, const std::string& run_id);

}  // namespace biotope
