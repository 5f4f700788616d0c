#include "host/app/advance.hpp"

#include "host/app/console.hpp"
#include "host/app/interrupt.hpp"

namespace biotope {

bool advance_interruptibly(Simulation& simulation, uint64_t steps, BatchSizer& batches,
                           bool with_progress) {
  ProgressBar progress(steps, "steps");
  for (uint64_t done = 0; done < steps;) {
    if (interrupting_signal() != 0) return false;
    done += batches.take(simulation.step(), steps - done,
                         [&](uint64_t some) { simulation.advance(some); });
    print_notices(simulation.take_notices());
    if (with_progress) progress.show(done);
  }
  return true;
}

}  // namespace biotope
