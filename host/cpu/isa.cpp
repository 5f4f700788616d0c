#include "host/cpu/isa.hpp"

#include <array>

#include <fmt/format.h>
#include <hwy/targets.h>

#include "biotope/error.hpp"

namespace biotope {
namespace {

constexpr std::array kNames{"baseline", "avx2", "avx512"};
constexpr int64_t kAvx512Targets = HWY_AVX3 | HWY_AVX3_DL;

Isa best_enabled() {
  const int64_t targets = hwy::SupportedTargets();
  if ((targets & kAvx512Targets) != 0) return Isa::kAvx512;
  return (targets & HWY_AVX2) != 0 ? Isa::kAvx2 : Isa::kBaseline;
}

Isa& chosen() {
  static Isa isa = best_enabled();
  return isa;
}

}  // namespace

Isa active_isa() { return chosen(); }

void limit_isa(Isa isa) {
  const int64_t above_avx2 = isa < Isa::kAvx512 ? kAvx512Targets : 0;
  hwy::DisableTargets(above_avx2 | (isa < Isa::kAvx2 ? HWY_AVX2 : 0));
  chosen() = best_enabled();
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
}

std::string isa_name(Isa isa) { return kNames.at(static_cast<size_t>(isa)); }

Isa parse_isa(const std::string& name) {
  for (size_t isa = 0; isa < kNames.size(); ++isa) {
    if (name == kNames[isa]) return static_cast<Isa>(isa);
  }
  throw InputError(
      fmt::format("unknown instruction set '{}' (there are {})", name, fmt::join(kNames, ", ")));
}

}  // namespace biotope
