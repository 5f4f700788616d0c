// How a state came about. A checkpoint holds it, so that a run's scene.toml can repeat the run
// however often it was resumed and changed, and so that two histories of one run can be told apart.
#pragma once

#include <optional>
#include <string>

#include "sim/engine/snapshot.hpp"

namespace biotope {

struct Provenance {
  static constexpr const char* kTable = "provenance";

  /// The scene at step 0. Empty if that is not known, as after a molecule was loaded in mid-run.
  std::optional<Scene> start;

  /// A script of the changes and edits since. It only ever grows at its end.
  std::string history;

  /// Empty for a checkpoint of version 0.1, which has none.
  static std::optional<Provenance> of(const Snapshot& snapshot);
  [[nodiscard]] TableData table() const;

  /// Whether this run went through the state that `earlier` had reached at `step`.
  [[nodiscard]] bool continues(const Provenance& earlier, uint64_t step) const;
};

}  // namespace biotope
