// What passes between the sweep's folder and whoever does a run, on this rank or another.
#pragma once

#include <string>
#include <vector>

namespace biotope::sweep {

struct Job {
  size_t run = 0;
  std::vector<std::string> arguments;  ///< For `biotope`, but for the device and the threads.
};

struct Outcome {
  size_t run = 0;
  std::string report;  ///< What `run --json` printed, if the run came to its end.
  std::string error;   ///< Why it failed. With neither, it was stopped and can go on.
};

}  // namespace biotope::sweep
