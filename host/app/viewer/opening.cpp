#include "host/app/viewer/opening.hpp"

#include <algorithm>
#include <thread>

namespace biotope {

Source opening_source(Source changes, const Device& device) {
  // A file of particles brings its own count.
  if (changes.changes.contains("from")) {
    changes.name = "plasma";
    return changes;
  }
  const int64_t cores = std::clamp(std::thread::hardware_concurrency(), 2U, 16U);
  changes.name = "frost";
  changes.changes.try_emplace("count",
                              Setting{device.backend() == "cuda" ? 100'000 : 1000 * (cores + 2)});
  return changes;
}

}  // namespace biotope
