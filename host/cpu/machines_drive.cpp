// Steps as many trials at once as a vector has lanes.
#include "host/cpu/backend.hpp"
#include "sim/machines/jointed/trials.hpp"
#include "sim/machines/trials.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/cpu/machines_drive.cpp"
#include <hwy/foreach_target.h>

#include "host/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace biotope::machines::HWY_NAMESPACE {

// Without a fused multiply-add, a vector would round otherwise than a float does.
using Lanes = std::conditional_t<HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128, float,
                                 biotope::HWY_NAMESPACE::Lanes>;

/// A table's planes end in zeros, which fill a last vector with trials that are not running.
template <class Rule>
[[gnu::flatten]] void drive_rows(const Rule& rule, Index begin, Index end) {
  constexpr size_t kBytes = sizeof(Lanes);
  for (Index row = begin; row < end; row += kBytes / sizeof(float)) rule.template run<Lanes>(row);
}

void drive_wheeled(const Drive& rule, Index begin, Index end) { drive_rows(rule, begin, end); }
void drive_jointed(const jointed::Drive& rule, Index begin, Index end) {
  drive_rows(rule, begin, end);
}

}  // namespace biotope::machines::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace biotope::machines {

HWY_EXPORT(drive_wheeled);
HWY_EXPORT(drive_jointed);

constexpr Index kWidestVector = 16;

void drive(CpuBackend& backend, Index count, const Drive& rule) {
  backend.for_ranges("drive", count, kWidestVector, [&](Index begin, Index end) {
    HWY_DYNAMIC_DISPATCH(drive_wheeled)(rule, begin, end);
  });
}

void jointed::drive(CpuBackend& backend, Index count, const jointed::Drive& rule) {
  backend.for_ranges("drive", count, kWidestVector, [&](Index begin, Index end) {
    HWY_DYNAMIC_DISPATCH(drive_jointed)(rule, begin, end);
  });
}

}  // namespace biotope::machines
#endif
