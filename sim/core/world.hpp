#pragma once

#include <deque>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "sim/core/device.hpp"
#include "sim/core/display.hpp"
#include "sim/core/reading.hpp"
#include "sim/core/snapshot.hpp"

namespace biotope {

class Canvas;

/// A column of stats.csv. Counts are whole numbers, so that they stay exact beyond 2^53.
struct Metric {
  std::string name;
  std::variant<int64_t, double> value;

  [[nodiscard]] double number() const;
};

/// The same names in the same order at every step of a run.
using Metrics = std::vector<Metric>;

/// Throws if there is no such metric.
double number_of(const Metrics& metrics, const std::string& name);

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

  /// `row` is where the edit's subject is now, for the kinds that have one.
  virtual void edit(const Edit& /*edit*/, Index /*row*/) {}

 protected:
  /// Queues or runs the steps that follow `step()`.
  virtual void take_steps(uint64_t steps) = 0;

  /// The tables that set-up made, as they are now.
  virtual std::deque<TableData> save() = 0;

  /// Reads the live parameters and the seed from `scene()` again.
  virtual void reread_scene() = 0;

  void notify(std::string notice) { notices_.push_back(std::move(notice)); }

 private:
  Device& device_;
  Scene scene_;
  Clock clock_;
  std::vector<std::string> notices_;
};

}  // namespace biotope
