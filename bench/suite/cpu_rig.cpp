#include <fstream>

#include <fmt/format.h>

#include "bench/suite/cpu_chains.hpp"
#include "bench/suite/rig.hpp"
#include "host/app/console.hpp"
#include "host/cpu/backend.hpp"

namespace biotope::bench {
namespace {

class CpuRig final : public RigOn<CpuBackend> {
 public:
  using RigOn::RigOn;

  double seconds(const std::function<void()>& queue) override {
    const Stopwatch watch;
    queue();
    return watch.seconds();
  }

  /// Not from sysconf, which adds up every die's cache, even those that a virtual machine lacks.
  [[nodiscard]] size_t cache_bytes() const override {
    size_t largest = 0;
    for (int level = 0; level < 5; ++level) {
      size_t kibibytes = 0;
      std::ifstream(fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/size", level)) >>
          kibibytes;
      largest = std::max(largest, kibibytes << 10);
    }
    return largest;
  }

  void multiply_add(float* values, Index count) override {
    backend.for_ranges("fma", count, kChains,
                       [&](Index begin, Index end) { run_chains(values + begin, end - begin); });
  }
};

}  // namespace

std::unique_ptr<Rig> Rig::on(Device& device) {
#ifdef BIOTOPE_HAS_CUDA
  if (device.backend() == "cuda") return make_cuda_rig(device);
#endif
  return std::make_unique<CpuRig>(device);
}

}  // namespace biotope::bench
