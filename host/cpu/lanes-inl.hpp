// The operations of sim/engine/lanes.hpp, on a Highway vector.
// Like every -inl header, this is compiled once for each instruction set.
#if defined(BIOTOPE_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef BIOTOPE_LANES
#undef BIOTOPE_LANES
#else
#define BIOTOPE_LANES
#endif

#include <hwy/highway.h>

#include "sim/engine/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace biotope::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;
using IndexTag = hn::RebindToSigned<FloatTag>;
inline constexpr FloatTag kFloats;
inline constexpr IndexTag kIndices;
inline constexpr uint32_t kLanes = hn::MaxLanes(kFloats);

struct Mask {
  hn::Mask<FloatTag> raw;
};

// Nothing here is always_inline: a rule, which has no instruction set of its own, is first inlined
// into a kernel, and only there can these follow it.
struct Lanes {
  hn::Vec<FloatTag> raw;

  Lanes() : raw(hn::Zero(kFloats)) {}
  Lanes(float value) : raw(hn::Set(kFloats, value)) {}
  explicit Lanes(hn::Vec<FloatTag> vector) : raw(vector) {}

  static Lanes load(const float* from) { return Lanes(hn::LoadU(kFloats, from)); }
  void store(float* to) const { hn::StoreU(raw, kFloats, to); }
  [[nodiscard]] float sum() const { return hn::GetLane(hn::SumOfLanes(kFloats, raw)); }
};

using In = const Lanes&;

inline Lanes operator+(In a, In b) { return Lanes(hn::Add(a.raw, b.raw)); }
inline Lanes operator-(In a, In b) { return Lanes(hn::Sub(a.raw, b.raw)); }
inline Lanes operator*(In a, In b) { return Lanes(hn::Mul(a.raw, b.raw)); }

inline Lanes operator/(In a, In b) { return Lanes(hn::Div(a.raw, b.raw)); }
inline Lanes operator-(In a) { return Lanes(hn::Neg(a.raw)); }
inline Mask operator<(In a, In b) { return {hn::Lt(a.raw, b.raw)}; }
inline Mask operator>(In a, In b) { return {hn::Gt(a.raw, b.raw)}; }
inline Mask operator==(In a, In b) { return {hn::Eq(a.raw, b.raw)}; }
inline Mask operator&&(const Mask& a, const Mask& b) { return {hn::And(a.raw, b.raw)}; }
inline bool any(const Mask& mask) { return !hn::AllFalse(kFloats, mask.raw); }
inline Lanes select(const Mask& mask, In yes, In no) {
  return Lanes(hn::IfThenElse(mask.raw, yes.raw, no.raw));
}
inline void load_lanes(const float* from, Lanes& value) { value = Lanes::load(from); }
inline void store_lanes(const Mask& mask, In value, float* to) {
  select(mask, value, Lanes::load(to)).store(to);
}
inline Lanes square_root(In value) { return Lanes(hn::Sqrt(value.raw)); }
inline Lanes round_nearest(In value) { return Lanes(hn::Round(value.raw)); }

/// Highway's portable target, for processors without FMA, rounds twice.
inline Lanes mul_add(In a, In b, In c) { return Lanes(hn::MulAdd(a.raw, b.raw, c.raw)); }

/// c - a b
inline Lanes neg_mul_add(In a, In b, In c) { return Lanes(hn::NegMulAdd(a.raw, b.raw, c.raw)); }

inline Lanes max(In value, In least) { return Lanes(hn::Max(value.raw, least.raw)); }

inline Lanes min(In value, In most) { return Lanes(hn::Min(value.raw, most.raw)); }

inline Lanes quotient(In a, In b) { return a / b; }
inline Lanes round_down(In value) { return Lanes(hn::Floor(value.raw)); }
inline Lanes magnitude(In value) { return Lanes(hn::Abs(value.raw)); }

inline Lanes only_below(In test, In limit, In value) {
  return Lanes(hn::IfThenElseZero(hn::Lt(test.raw, limit.raw), value.raw));
}

inline Lanes inverse_root(In value) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  // The estimate has 12 or 14 good bits, and one step of Newton's method doubles them.
  const Lanes guess(hn::ApproximateReciprocalSqrt(value.raw));
  return guess * Lanes(0.5F) * neg_mul_add(value * guess, guess, Lanes(3.0F));
#else
  return Lanes(hn::Div(hn::Set(kFloats, 1), hn::Sqrt(value.raw)));
#endif
}

/// first, first + 1... Highway's own Iota goes through memory, and stalls, unless it starts at a
/// constant.
inline hn::Vec<IndexTag> counting_from(uint32_t first) {
  return hn::Add(hn::Iota(kIndices, 0), hn::Set(kIndices, static_cast<int32_t>(first)));
}

}  // namespace biotope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
