// For worlds whose steps all queue the same work.
#pragma once

#include "sim/core/device.hpp"

namespace biotope {

/// A replayed graph freezes its arguments, so rules read the step from the device. This moves it
/// on.
struct Tick {
  uint64_t* step;

  BIOTOPE_HD void operator()(Index /*only*/) const { ++*step; }
};

/// Queues `steps` calls of `step` in groups of a few sizes, so that three graphs serve any batch.
template <class Step>
void replay_steps(Device& device, uint64_t steps, const Step& step) {
  for (const uint64_t group : {16U, 4U, 1U}) {
    for (; steps >= group; steps -= group) {
      device.replay(group, [&] {
        for (uint64_t i = 0; i < group; ++i) step();
      });
    }
  }
}

}  // namespace biotope
