// What is behind `Simulation`, for the commands, the viewer and the benchmark.
#pragma once

#include <mutex>
#include <set>

#include "biotope/biotope.hpp"
#include "host/lib/devices.hpp"
#include "host/lib/recorder.hpp"

namespace biotope {

class OffscreenRenderer;

/// A simulation shares this with its views, which may outlive it.
struct SharedDevice {
  std::unique_ptr<Device> device;
  int gpu = ColumnView::kHost;
  uint64_t version = 0;          ///< Counts the changes that make views stale.
  std::set<void*> user_streams;  ///< That have used a view since the last call.
  std::recursive_mutex mutex;

  /// Hold it while using the device, or anything on it.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> lock() {
    std::unique_lock held(mutex);
    device->make_current();
    for (void* stream : std::exchange(user_streams, {})) device->wait_for(stream);
    return held;
  }
};

struct Simulation::State {
  State(const DeviceOptions& options, const std::function<Run(Device&)>& start);
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State();

  [[nodiscard]] World& world() const { return *run.world; }
  [[nodiscard]] Device& device() const { return *shared->device; }

  /// Throws if a step has failed part of the way.
  void require_intact() const;

  /// Takes the steps, and writes what is due. Hold the lock.
  void advance(uint64_t steps);

  /// Returns the agents to their brains.
  void release_agents() const;

  /// Views of columns that the world holds.
  [[nodiscard]] TableView view(const std::string& name, std::vector<LiveColumn> columns) const;

  std::shared_ptr<SharedDevice> shared = std::make_shared<SharedDevice>();
  std::string backend_choice;  ///< For "auto": which was chosen, and why.
  Run run;
  std::optional<Recorder> recorder;
  std::shared_ptr<OffscreenRenderer> renderer;
  std::optional<Buffer<float>> uploaded_actions;
  std::optional<Buffer<uint8_t>> uploaded_flags;
  double stepping_seconds = 0;
  bool failed = false;
};

Simulation open_simulation(const DeviceOptions& options, const std::function<Run(Device&)>& start);
Simulation open_simulation(const DeviceOptions& options, const Source& source);

}  // namespace biotope
