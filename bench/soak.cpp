#include "bench/soak.hpp"

#include <algorithm>
#include <cmath>

#include "host/io/digest.hpp"

namespace biotope::bench {

double soak(const Running& running, uint64_t steps) {
  constexpr uint64_t kLooks = 100;
  const auto books = books_of(running->snapshot(), running->measure());
  const bool on_host = running.device().backend() == "cpu";
  const double before =
      heap_bytes() - (on_host ? static_cast<double>(running.device().used_bytes()) : 0);
  double most[2] = {};
  for (uint64_t look = 0; look < kLooks; ++look) {
    running->advance(steps / kLooks);
    const Metrics metrics = running->measure();
    for (const auto& [name, value] : books_of(running->snapshot(), metrics)) {
      require(value == books.at(name), "the books of " + name + " balance");
    }
    for (const Metric& metric : metrics) {
      require(std::isfinite(metric.number()), metric.name + " is finite");
    }
    static_cast<void>(digest(running->snapshot()));
    running->take_notices();
    Scene scene = running->scene();
    ++scene.seed;
    running->retune(scene);

    const double on_device = on_host ? 0 : static_cast<double>(running.device().used_bytes());
    double& of_half = most[2 * look / kLooks];
    of_half = std::max(of_half, heap_bytes() - before + on_device);
  }
  return most[1] / most[0];
}

}  // namespace biotope::bench
