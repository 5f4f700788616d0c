// For worlds whose steps all queue the same work.
#pragma once

#include "sim/engine/buffer.hpp"

namespace biotope {

struct Tick {
  uint64_t* step;

  BIOTOPE_HD void operator()(Index /*only*/) const { ++*step; }
};

/// The step's number, on the device, since a replayed graph freezes its arguments.
class StepCounter {
 public:
  StepCounter(Device& device, uint64_t step) : device_(&device), step_(device, 1) {
    step_.write(step);
  }

  [[nodiscard]] uint64_t* data() const { return step_.data(); }

  template <class Backend>
  void tick(Backend& backend) const {
    backend.for_each("tick", 1, Tick{data()});
  }

  /// Queues `steps` calls of `step` in groups of a few sizes, so that three graphs serve any batch.
  template <class Step>
  void replay(uint64_t steps, const Step& step) const {
    for (const uint64_t group : {16U, 4U, 1U}) {
      for (; steps >= group; steps -= group) {
        device_->replay(this, group, [&] {
          for (uint64_t i = 0; i < group; ++i) step();
        });
      }
    }
  }

 private:
  Device* device_;
  Buffer<uint64_t> step_;
};

}  // namespace biotope
