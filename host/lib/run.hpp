// From what the user typed to a running world.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "biotope/options.hpp"
#include "host/lib/timeline.hpp"
#include "sim/engine/world.hpp"

namespace biotope {

struct Source {
  std::string name;  ///< A built-in scene, a scene file, a checkpoint or a run's folder.
  SettingMap changes{};
  std::optional<uint64_t> seed{};
  bool replayable = false;  ///< Whether to keep a checkpoint in memory, for `write_replay`.
  std::optional<ParticleArrays> particles{};

  /// Takes "KEY=VALUE".
  void set(const std::string& assignment);
};

/// What a source's name stands for.
struct Origin {
  Snapshot start;  ///< A whole checkpoint, or else only a scene as it was written.
  std::string checkpoint{};
  std::string run_id{};
};

Origin open_origin(const std::string& name);

/// The resolved scene that a run would have, with every key checked, but without setting it up.
Scene planned_scene(const Origin& origin, const SettingMap& changes);

/// Step and save it through its timeline: the world alone knows nothing of what is planned.
struct Run {
  std::unique_ptr<World> world;
  std::string run_id;
  bool resumed = false;  ///< Whether it came from a checkpoint.
  std::vector<std::string> notices{};
  std::unique_ptr<Timeline> timeline{};

  /// The scene before its timeline began and, if it is replayable and was resumed, the state.
  Snapshot start{};

  Path checkpoint{};        ///< That it was resumed from, if that is a file.
  Provenance provenance{};  ///< Up to that checkpoint.
  uint64_t first_step = 0;
  std::vector<Path> inputs{};  ///< The files that a new run has read.
  bool forked = false;         ///< Whether it has another seed than that had.
};

/// Where a run that has no folder is saved if it is cut short.
Path rescue_path(const Run& run);

/// Sets up or resumes `source` on a device, which must outlive the world.
Run start_run(Device& device, const Source& source);

/// Goes on, replayably, from a state that is already in memory.
Run resume_run(Device& device, Origin origin);

/// Goes on from a snapshot of `run` whose columns were changed. No scene file can repeat the
/// result.
Run rebuild_run(const Run& run, Snapshot edited);

/// Starts a scene that is already in memory. `changes` win over the scene's `from` file.
Run start_run(Device& device, Scene scene, const SettingMap& changes = {},
              const std::optional<ParticleArrays>& particles = {});

}  // namespace biotope
