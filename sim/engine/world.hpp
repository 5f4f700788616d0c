#pragma once

#include <deque>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "biotope/metrics.hpp"
#include "sim/engine/device.hpp"
#include "sim/engine/snapshot.hpp"
#include "sim/view/column_reader.hpp"
#include "sim/view/display.hpp"

namespace biotope {

class Canvas;

/// Throws an InputError if `more` steps would pass kLastStep.
void check_last_step(uint64_t step, uint64_t more);

/// A running world. Only `advance`, `retune` and `edit` change what it does next: looking never
/// does.
class World {
 public:
  World(Device& device, const Snapshot& start)
      : device_(device), scene_(start.scene), clock_(start.clock) {}
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  virtual ~World() = default;

  /// Returns when the steps are done. Any split of a run into calls gives the same result.
  void advance(uint64_t steps);

  virtual Metrics measure() = 0;
  Snapshot snapshot();

  /// Takes on a scene from `retuned()`, which differs only in live parameters or the seed.
  void retune(Scene scene);

  [[nodiscard]] uint64_t step() const { return clock_.step; }
  [[nodiscard]] double time() const { return clock_.time(scene_); }
  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] Device& device() const { return device_; }

  /// What the user should hear of, since the last call.
  std::vector<std::string> take_notices() { return std::exchange(notices_, {}); }

  /// The space, tools and plots that the viewer should offer. Asked at the start and now and then.
  virtual Display display() { return {}; }

  /// The tables that can be clicked, coloured and plotted, the main one first. Asked every frame.
  virtual std::vector<Rows> shown_tables() { return {}; }

  /// Queues the painting of a frame: see paint.hpp.
  virtual void draw(Canvas& /*canvas*/) {}

  /// More about a row of a shown table than its columns say. Asked a few times a second.
  virtual Inspection inspect(const Table& /*table*/, Index /*row*/) { return {}; }

  /// `row` is where the edit's subject is now, for the kinds that have one. Throws an InputError
  /// unless `display` offers the tool.
  void edit(const Edit& edit, Index row);

  /// The saved columns that lie on the device, brought up to date. By default, the shown tables'.
  virtual void list_columns(std::vector<LiveColumn>& columns);

  /// For a dump: a table for each group of agents, with a row for each agent's state, its senses,
  /// and the actions that it is about to take.
  virtual std::vector<TableData> agent_records() { return {}; }

  /// Recomputes what depends on the columns, in a world that was built from edited ones.
  virtual void refresh() {}

 protected:
  /// Counts the calls that have changed the world.
  [[nodiscard]] uint64_t version() const { return version_; }

  /// Queues or runs the steps that follow `step()`.
  virtual void take_steps(uint64_t steps) = 0;

  /// The tables that set-up made, as they are now.
  virtual std::deque<TableData> save() = 0;

  /// Reads the live parameters and the seed from `scene()` again.
  virtual void reread_scene() = 0;

  virtual void apply(const Edit& /*edit*/, Index /*row*/) {}

  void notify(std::string notice) {
    if (!notice.empty()) notices_.push_back(std::move(notice));
  }

 private:
  Device& device_;
  Scene scene_;
  Clock clock_;
  uint64_t version_ = 0;
  std::vector<std::string> notices_;
};

}  // namespace biotope
