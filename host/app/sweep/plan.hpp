// Every run of a sweep, checked before any starts.
#pragma once

#include <string>
#include <vector>

#include "host/app/commands.hpp"
#include "host/app/sweep/inputs.hpp"
#include "host/io/sweep_files.hpp"

namespace biotope::sweep {

struct Combination {
  std::vector<Value> values;  ///< One for each varied key, as the world reads it.
  SettingMap changes;         ///< Those, and what `--set` and `--steps` give every run.
  uint64_t last_step = 0;
  std::string id;  ///< A hash of all that decides its runs.
};

/// Runs go through every combination before the next replicate, so a sweep that is cut short is
/// balanced. One that is given more replicates or values numbers the new runs after the old.
struct Plan {
  Origin origin;
  uint64_t seed = 0;
  std::vector<std::string> keys{};
  std::vector<Combination> combinations{};
  uint64_t replicates = 1;
  bool paired = false;  ///< Whether a seed follows from the replicate alone.
  bool phylogeny = false;
  Inputs inputs{};
  std::vector<SweepSize> sizes{};

  struct Run {
    size_t combination;
    size_t replicate;
  };
  std::vector<Run> order{};

  /// A hash of all that decides the runs, but for the number of replicates. It leaves out defaults,
  /// so that a later release with more keys can go on with the sweep.
  std::string id{};

  [[nodiscard]] size_t runs() const { return combinations.size() * replicates; }
  [[nodiscard]] size_t replicate_of(size_t run) const { return order[run].replicate; }
  [[nodiscard]] uint64_t seed_of(size_t run) const;

  [[nodiscard]] const Combination& combination_of(size_t run) const {
    return combinations[order[run].combination];
  }

  /// If it has all the runs of an earlier sweep, gives them the numbers that they have there.
  bool extend(const SweepManifest& earlier);

  [[nodiscard]] SweepManifest manifest(const std::string& backend) const;
};

/// Throws an InputError if any combination has a bad key or value.
Plan make_plan(const SweepArguments& options);

}  // namespace biotope::sweep
