#include <fstream>

#include <fmt/format.h>

#include "bench/suite/rig.hpp"
#include "host/app/console.hpp"
#include "host/cpu/backend.hpp"

namespace biotope::bench {
namespace {

/// `kWidth` independent chains fill the vector registers, and hide each operation's latency.
template <Index kWidth, bool kFused>
void run_chains(float* values) {
  for (Index first = 0; first < Rig::kChains; first += kWidth) {
    float chains[kWidth];
    std::copy_n(values + first, kWidth, chains);
    for (int round = 0; round < Rig::kRounds; ++round) {
      for (float& x : chains) {
        x = kFused ? __builtin_fmaf(x, Rig::kFactor, Rig::kOffset)
                   : x * Rig::kFactor + Rig::kOffset;
      }
    }
    std::copy_n(chains, kWidth, values + first);
  }
}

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
    const Isa isa = backend.isa();
    backend.for_ranges("fma", count, kChains, [&](Index begin, Index end) {
      for (float* at = values + begin; at != values + end; at += kChains) {
        if (isa == Isa::kAvx512) run_as(isa, [&] { run_chains<256, true>(at); });
        if (isa == Isa::kAvx2) run_as(isa, [&] { run_chains<64, true>(at); });
        if (isa == Isa::kBaseline) run_chains<32, false>(at);
      }
    });
  }
};

}  // namespace

std::unique_ptr<Rig> Rig::on(Device& device) {
#ifdef BIOTOPE_CUDA_RIG
  if (device.backend() == "cuda") return make_cuda_rig(device);
#endif
  return std::make_unique<CpuRig>(device);
}

}  // namespace biotope::bench
