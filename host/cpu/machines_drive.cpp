// The number type that sim/machines/lanes.hpp asks for, as a vector of each instruction set.
#include "host/cpu/machines_drive.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/cpu/machines_drive.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace biotope::machines::HWY_NAMESPACE {

// A vector of unknown length cannot be a member, and without a fused multiply-add one would round
// otherwise than a float does.
#if HWY_HAVE_SCALABLE || HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

using Lanes = float;

#else

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<float>;

// The rules are compiled for no instruction set, so they cannot call Highway's functions, which
// must be inlined at once. These wrappers can wait until the rule is itself inside `drive_rows`.

struct Mask {
  hn::Mask<Tag> raw;
};

struct Lanes {
  hn::Vec<Tag> raw;

  Lanes() = default;
  Lanes(float value) : raw(hn::Set(Tag(), value)) {}
  explicit Lanes(hn::Vec<Tag> vector) : raw(vector) {}
};

using In = const Lanes&;

inline Lanes operator+(In a, In b) { return Lanes(hn::Add(a.raw, b.raw)); }
inline Lanes operator-(In a, In b) { return Lanes(hn::Sub(a.raw, b.raw)); }
inline Lanes operator*(In a, In b) { return Lanes(hn::Mul(a.raw, b.raw)); }
inline Lanes operator/(In a, In b) { return Lanes(hn::Div(a.raw, b.raw)); }
inline Lanes operator-(In a) { return Lanes(hn::Neg(a.raw)); }
inline Lanes fused(In a, In b, In c) { return Lanes(hn::MulAdd(a.raw, b.raw, c.raw)); }
inline Lanes least(In a, In b) { return Lanes(hn::Min(a.raw, b.raw)); }
inline Lanes most(In a, In b) { return Lanes(hn::Max(a.raw, b.raw)); }
inline Lanes magnitude(In a) { return Lanes(hn::Abs(a.raw)); }
inline Lanes root(In a) { return Lanes(hn::Sqrt(a.raw)); }
inline Lanes rounded(In a) { return Lanes(hn::Round(a.raw)); }

inline Mask operator<(In a, In b) { return {hn::Lt(a.raw, b.raw)}; }
inline Mask operator>(In a, In b) { return {hn::Gt(a.raw, b.raw)}; }
inline Mask operator==(In a, In b) { return {hn::Eq(a.raw, b.raw)}; }
inline Mask operator&&(const Mask& a, const Mask& b) { return {hn::And(a.raw, b.raw)}; }
inline bool any(const Mask& mask) { return !hn::AllFalse(Tag(), mask.raw); }

inline Lanes select(const Mask& mask, In yes, In no) {
  return Lanes(hn::IfThenElse(mask.raw, yes.raw, no.raw));
}

inline void load_lanes(const float* from, Lanes& value) { value.raw = hn::Load(Tag(), from); }

inline void store_lanes(const Mask& mask, In value, float* to) {
  hn::Store(hn::IfThenElse(mask.raw, value.raw, hn::Load(Tag(), to)), Tag(), to);
}

#endif

/// A table's planes end in zeros, which fill a last vector with trials that are not running.
[[gnu::flatten]] void drive_rows(const Drive& rule, Index begin, Index end) {
  constexpr size_t kBytes = sizeof(Lanes);
  for (Index row = begin; row < end; row += kBytes / sizeof(float)) rule.run<Lanes>(row);
}

}  // namespace biotope::machines::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace biotope::machines {

HWY_EXPORT(drive_rows);

void drive(CpuBackend& backend, Index count, const Drive& rule) {
  constexpr Index kWidestVector = 16;
  backend.for_ranges("drive", count, kWidestVector, [&](Index begin, Index end) {
    HWY_DYNAMIC_DISPATCH(drive_rows)(rule, begin, end);
  });
}

}  // namespace biotope::machines
#endif
