// Biotope's C++ interface. See docs/library.md.
#pragma once

#include <filesystem>
#include <functional>

#include "biotope/agent_group.hpp"
#include "biotope/error.hpp"
#include "biotope/image.hpp"
#include "biotope/metrics.hpp"
#include "biotope/options.hpp"
#include "biotope/table_view.hpp"

namespace biotope {

/// The names of the built-in scenes.
BIOTOPE_API std::vector<std::string> scene_names();

/// A running world and its device. Any thread may use it, and calls from several take turns. What
/// throws an InputError has changed nothing.
class BIOTOPE_API Simulation {
 public:
  /// `source` is a built-in scene, a scene file, a checkpoint or a run's folder.
  explicit Simulation(const std::string& source, const Options& options = {});
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  /// Any split of a run into calls gives the same result. After a RunError the state may be looked
  /// at, but not advanced or saved.
  void advance(std::uint64_t steps);

  /// Calls `progress` with the steps done, about five times a second. It may throw, which leaves
  /// the simulation intact at that step.
  void advance(std::uint64_t steps, const std::function<void(std::uint64_t)>& progress);

  [[nodiscard]] std::uint64_t step() const;
  [[nodiscard]] double time() const;
  [[nodiscard]] Metrics metrics() const;
  /// A hash of the state: the one that `biotope run` prints.
  [[nodiscard]] std::string digest() const;

  [[nodiscard]] std::string world() const;
  [[nodiscard]] std::string backend() const;  ///< "cpu" or "cuda".
  [[nodiscard]] std::string device_name() const;

  /// A scene key or "seed", as text that `set` takes.
  [[nodiscard]] std::string get(const std::string& key) const;
  /// Changes a live key, or the seed.
  void set(const std::string& key, const std::string& value);

  /// What the user should hear of, such as warnings, since the last call.
  std::vector<std::string> take_notices();

  /// Writes a checkpoint.
  void save(const std::filesystem::path& path) const;
  /// Writes what `biotope export` does, by the path's extension.
  void export_to(const std::filesystem::path& path, const ExportOptions& options = {}) const;

  /// From now on `advance` fills a folder, as `biotope run --out` does.
  void record(const std::filesystem::path& folder, const RecordOptions& options = {});
  /// Writes the last row and checkpoint. The destructor does so too, but cannot report a failure.
  void finish_recording();

  /// Draws the world as its look.* and camera.* keys say, `seconds` into the camera's motion. It
  /// needs OpenGL, but no display.
  Image render(int width, int height, const RenderOptions& options = {}, double seconds = 0);

  [[nodiscard]] std::vector<std::string> table_names() const;
  /// Read-only. All work on the device is complete.
  [[nodiscard]] TableView table(const std::string& name) const;

  /// Lets `change` write to a table. Its values are then checked, and neighbour lists, forces and
  /// hashes refreshed. If `change` throws or the values are refused, nothing has changed.
  void edit(const std::string& name, const std::function<void(const TableView&)>& change) {
    const TableView copy = begin_edit(name);
    change(copy);
    end_edit(copy);
  }

  // The two halves of `edit`. Finish any work of your own on the GPU before the second.
  [[nodiscard]] TableView begin_edit(const std::string& name) const;
  void end_edit(const TableView& edited);

  [[nodiscard]] std::vector<AgentGroup> agent_groups() const;

  /// What each slot's agent senses now, and its reward and fate since it was last observed.
  [[nodiscard]] TableView observe(const std::string& group);

  /// What their own brains would do in the next step.
  [[nodiscard]] ColumnView brain_actions(const std::string& group);

  /// Gives the agents in the first slots a float32 row each, for the whole of the next `advance`.
  /// `controlled`, if given, has a uint8 a row: 0 leaves that agent to its brain. Arrays on the GPU
  /// are read after the work that is queued on the cudaStream_t `stream`.
  void act(const std::string& group, const ArrayView& actions,
           const std::optional<ArrayView>& controlled = {}, void* stream = nullptr);

  // For Biotope's own programs, which know what a State is.
  struct State;
  explicit Simulation(std::unique_ptr<State> state);
  [[nodiscard]] State& state() const;

 private:
  std::unique_ptr<State> state_;
};

}  // namespace biotope
