// The folder that `run --out` fills.
#pragma once

#include <optional>
#include <string>

#include "host/io/file.hpp"
#include "host/io/gsd_file.hpp"
#include "sim/core/run_settings.hpp"
#include "sim/core/snapshot.hpp"
#include "sim/core/world.hpp"

namespace biotope {

struct RunFolderOptions {
  bool resuming = false;  ///< Whether the run comes from a checkpoint.
  bool force = false;     ///< Whether another run's output may be replaced.
  uint64_t keep_checkpoints = 0;
  SettingMap changes{};  ///< What the command changed in the checkpoint's scene.
};

class RunFolder {
 public:
  /// Takes the folder for run `id`, and drops what that run wrote from step `start` on: the caller
  /// writes that step again if it is due, so the files read as if the run had never stopped.
  RunFolder(Path folder, std::string id, const Scene& scene, uint64_t start,
            RunFolderOptions options);

  [[nodiscard]] bool has_stats() const { return stats_->size() > 0; }
  [[nodiscard]] Path checkpoint_path() const { return folder_ / "state.ckpt"; }

  void log(const World& world, const Metrics& metrics);
  void dump(const Snapshot& snapshot, DumpFormat format);
  void save(const Snapshot& snapshot);

 private:
  /// Whether the folder was this run's already.
  bool claim(uint64_t start);
  void remove_output();
  void keep_numbered_copy(uint64_t step);

  Path folder_;
  std::string id_;
  RunFolderOptions options_;
  std::optional<File> lock_;
  std::optional<File> stats_;
  std::vector<std::string>
      columns_;  ///< The metrics in stats.csv, which an earlier release may have begun.
  std::optional<File> xyz_;
  std::optional<GsdFile> gsd_;
};

}  // namespace biotope
