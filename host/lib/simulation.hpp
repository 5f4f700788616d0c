// What is behind `Simulation`, for the commands, the viewer and the benchmark.
#pragma once

#include <mutex>

#include "biotope/biotope.hpp"
#include "host/lib/devices.hpp"
#include "host/lib/recorder.hpp"

namespace biotope {

class OffscreenRenderer;

/// A simulation shares this with its views, which may outlive it.
struct SharedDevice {
  std::unique_ptr<Device> device;
  int gpu = ColumnView::kHost;
  uint64_t version = 0;  ///< Counts the changes that make views stale.
  std::recursive_mutex mutex;

  /// Hold it while using the device, or anything on it.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> lock() {
    std::unique_lock held(mutex);
    device->make_current();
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

  std::shared_ptr<SharedDevice> shared = std::make_shared<SharedDevice>();
  std::string backend_choice;  ///< For "auto": which was chosen, and why.
  Run run;
  std::optional<Recorder> recorder;
  std::shared_ptr<OffscreenRenderer> renderer;
  double stepping_seconds = 0;
  bool failed = false;
};

Simulation open_simulation(const DeviceOptions& options, const std::function<Run(Device&)>& start);
Simulation open_simulation(const DeviceOptions& options, const Source& source);

}  // namespace biotope
