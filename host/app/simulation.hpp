// From what the user typed to a running world.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host/app/timeline.hpp"
#include "sim/core/world.hpp"

namespace biotope {

struct Source {
  std::string name;  ///< A built-in scene, a scene file, a checkpoint or a run's folder.
  SettingMap changes{};
  std::optional<uint64_t> seed{};
  bool replayable = false;  ///< Whether to keep a checkpoint in memory, for `write_replay`.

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
struct Simulation {
  std::unique_ptr<World> world;
  std::string run_id;
  bool resumed = false;  ///< Whether it came from a checkpoint.
  std::vector<std::string> notices{};
  std::unique_ptr<Timeline> timeline{};

  /// The scene before its timeline began and, if it is replayable and was resumed, the state.
  Snapshot start{};

  Path checkpoint{};        ///< That it was resumed from, if that is a file.
  Provenance provenance{};  ///< Up to that checkpoint.
  bool forked = false;      ///< Whether it has another seed than that had.
};

/// Sets up or resumes `source` on a device, which must outlive the world.
Simulation start_simulation(Device& device, const Source& source);

/// Goes on, replayably, from a state that is already in memory.
Simulation resume_simulation(Device& device, Origin origin);

/// Starts a scene that is already in memory. `changes` win over the scene's `from` file.
Simulation start_simulation(Device& device, Scene scene, const SettingMap& changes = {});

}  // namespace biotope
