// For worlds whose steps all queue the same work.
#pragma once

#include "sim/engine/buffer.hpp"
#include "sim/engine/passes.hpp"

namespace biotope {

struct Tick {
  uint64_t* step;

  BIOTOPE_HD void operator()(Index /*only*/) const { ++*step; }
};

/// The step's number, on the device, since a replayed graph freezes its arguments.
class StepCounter {
 public:
  static constexpr uint32_t kUpkeepInterval = 4;

  StepCounter(Device& device, uint64_t step) : device_(&device), step_(device, 1) {
    step_.write(step);
  }

  [[nodiscard]] uint64_t* data() const { return step_.data(); }

  template <class Backend>
  void tick(Backend& backend) const {
    backend.for_each("tick", 1, Tick{data()});
  }

  /// The tick as a pass, to share a launch with one that does not read the step.
  [[nodiscard]] Each<Tick> ticking(bool due = true) const {
    return {"tick", due ? 1U : 0U, {data()}};
  }

  /// Queues `steps` calls of `step` in groups of a few sizes, so that three graphs serve any batch.
  /// `upkeep`, which may change no result, follows every `kUpkeepInterval` steps and the last.
  template <class Step, class Upkeep = void (*)()>
  void replay(uint64_t steps, const Step& step, const Upkeep& upkeep = [] {}) const {
    for (const uint64_t group : {16U, 4U, 1U}) {
      for (; steps >= group; steps -= group) {
        device_->replay(this, group, [&] {
          for (uint64_t done = 1; done <= group; ++done) {
            step();
            if (done % kUpkeepInterval == 0 || done == group) upkeep();
          }
        });
      }
    }
  }

 private:
  Device* device_;
  Buffer<uint64_t> step_;
};

}  // namespace biotope
