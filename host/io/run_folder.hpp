// The folder that `run --out` fills.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "biotope/options.hpp"
#include "host/io/file.hpp"
#include "host/io/particles/gsd_file.hpp"
#include "host/io/provenance.hpp"
#include "sim/config/run_settings.hpp"
#include "sim/engine/world.hpp"

namespace biotope {

inline constexpr const char* kCladesFile = "clades.csv";

/// The run that is about to write to a folder.
struct RunStart {
  std::string id;
  uint64_t step = 0;
  Scene scene;            ///< For scene.toml.
  Provenance provenance;  ///< As its checkpoint had it, before any change that this command makes.
  double room = 0;        ///< Free memory, for reading the folder's own checkpoint.
  bool forked = false;    ///< Whether it has another seed than its checkpoint had.
  Path checkpoint{};      ///< That it goes on from; empty for a new run.
  std::vector<Path> inputs{};  ///< The other files that it has read.
};

class RunFolder {
 public:
  /// Takes the folder, and drops what this run wrote from its first step on: the caller writes that
  /// step again if it is due, so the files read as if the run had never stopped. If it refuses, it
  /// has changed nothing.
  RunFolder(Path folder, const RunStart& run, RecordOptions options);

  [[nodiscard]] bool has_stats() const { return has_header_; }
  [[nodiscard]] Path checkpoint_path() const { return folder_ / "state.ckpt"; }

  /// It keeps the comments that a person has added.
  void write_scene(const RunStart& run);

  void log(const World& world, const Metrics& metrics);
  void dump(const Snapshot& snapshot, DumpFormat format);
  void dump_agents(uint64_t step, const std::vector<TableData>& groups);
  void log_clades(uint64_t step, const TableData& clades);
  void save(const Snapshot& snapshot);

 private:
  /// What the folder holds, as seen from the run that is about to start.
  enum class Holding : uint8_t { kNothing, kItsPast, kItsFuture, kAnotherRun };

  [[nodiscard]] Holding holding(const RunStart& run) const;
  [[nodiscard]] bool has(const char* name) const;
  [[noreturn]] void refuse(Holding held, const RunStart& run) const;
  void append(const char* name, uint64_t step, const TableData& table);
  void drop_from(uint64_t step);
  void remove_output(const RunStart& run);
  void remove_leftovers();
  void keep_numbered_copy(uint64_t step);

  Path folder_;
  std::string id_;
  RecordOptions options_;
  std::optional<File> lock_;
  std::optional<File> stats_;
  bool has_header_ = false;
  std::vector<std::string> columns_;  ///< Of a stats.csv that was there already.
  std::optional<File> xyz_;
  std::optional<GsdFile> gsd_;
  std::map<std::string, File> tables_;  ///< By their files' names.
};

/// The scene.toml beside a checkpoint, if that run wrote it.
std::optional<Scene> recorded_scene(const Path& checkpoint, const std::string& id);

/// Refuses a path that is, or would be taken for, one of the files of a run's or a sweep's folder.
void refuse_to_overwrite_run(const Path& path);

}  // namespace biotope
