// Every run of a sweep, checked before any starts.
#pragma once

#include <string>
#include <vector>

#include "host/app/commands.hpp"
#include "host/app/sweep/inputs.hpp"

namespace biotope::sweep {

struct Combination {
  std::vector<Value> values;  ///< One for each varied key, as the world reads it.
  SettingMap changes;         ///< Those, and what `--set` and `--steps` give every run.
  uint64_t last_step = 0;
};

/// Runs go through every combination before the next replicate, so a sweep that is cut short is
/// balanced, and one that is given more replicates keeps its runs.
struct Plan {
  Origin origin;
  uint64_t seed = 0;
  std::vector<std::string> keys{};
  std::vector<Combination> combinations{};
  uint64_t replicates = 1;
  Inputs inputs{};

  /// A hash of all that decides the runs, but for the number of replicates. It leaves out defaults,
  /// so that a later release with more keys can go on with the sweep.
  std::string id{};

  [[nodiscard]] size_t runs() const { return combinations.size() * replicates; }
  [[nodiscard]] size_t replicate_of(size_t run) const { return run / combinations.size(); }
  [[nodiscard]] uint64_t seed_of(size_t run) const;

  [[nodiscard]] const Combination& combination_of(size_t run) const {
    return combinations[run % combinations.size()];
  }
};

/// Throws an InputError if any combination has a bad key or value.
Plan make_plan(const SweepArguments& options);

}  // namespace biotope::sweep
