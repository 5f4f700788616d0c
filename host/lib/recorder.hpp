#pragma once

#include "host/io/run_folder.hpp"
#include "host/lib/run.hpp"
#include "host/lib/stopwatch.hpp"

namespace biotope {

/// Throws an InputError if the scene asks for dumps, and its world has none.
void check_can_dump(const Scene& scene);

/// Writes a run's rows, frames and checkpoints to its folder as they fall due.
class Recorder {
 public:
  /// Takes the folder, and records the present step.
  Recorder(const Path& folder, Run& run, const RecordOptions& options);

  [[nodiscard]] uint64_t steps_until_due(uint64_t step, uint64_t most) const;

  /// Writes what is due at this step, unless that has been done. At the end, a row and a checkpoint
  /// are due.
  void record(const Run& run, bool ending);

  /// Call when the run was changed by something that its scene.toml does not foresee.
  void note_change() { changed_ = true; }

  /// For the end of an error's message.
  [[nodiscard]] std::string last_good_checkpoint() const;

 private:
  RunSettings settings_;
  uint64_t until_;
  RunFolder folder_;
  std::optional<uint64_t> logged_step_;
  std::optional<uint64_t> dumped_step_;
  std::optional<uint64_t> saved_step_;
  bool changed_ = false;
  Stopwatch since_saving_;
};

}  // namespace biotope
