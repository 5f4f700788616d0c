// The operations of sim/ecosystem/words.hpp on a vector, for AVX2 and AVX-512.
#if defined(BIOTOPE_ECOSYSTEM_WORDS) == defined(HWY_TARGET_TOGGLE)
#ifdef BIOTOPE_ECOSYSTEM_WORDS
#undef BIOTOPE_ECOSYSTEM_WORDS
#else
#define BIOTOPE_ECOSYSTEM_WORDS
#endif

#include <hwy/highway.h>

#include "sim/ecosystem/rules.hpp"

HWY_BEFORE_NAMESPACE();
namespace biotope::ecosystem::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<uint32_t>;
constexpr auto kLanes = static_cast<Index>(hn::MaxLanes(Tag()));

struct Words {
  hn::Vec<Tag> v;

  Words() : v(hn::Zero(Tag())) {}
  Words(hn::Vec<Tag> lanes) : v(lanes) {}
  Words(uint32_t each) : v(hn::Set(Tag(), each)) {}
};

struct Truths {
  hn::Mask<Tag> m;
};

inline Words operator+(const Words& a, const Words& b) { return a.v + b.v; }
inline Words operator-(const Words& a, const Words& b) { return a.v - b.v; }
inline Words operator*(const Words& a, const Words& b) { return a.v * b.v; }
inline Words operator&(const Words& a, const Words& b) { return a.v & b.v; }
inline Words operator|(const Words& a, const Words& b) { return a.v | b.v; }
inline Words operator^(const Words& a, const Words& b) { return a.v ^ b.v; }
inline Words operator<<(const Words& a, const Words& b) { return a.v << b.v; }
inline Words operator>>(const Words& a, const Words& b) { return a.v >> b.v; }
inline Words operator<<(const Words& a, int bits) { return hn::ShiftLeftSame(a.v, bits); }
inline Words operator>>(const Words& a, int bits) { return hn::ShiftRightSame(a.v, bits); }
inline Words min(const Words& a, const Words& b) { return hn::Min(a.v, b.v); }
inline Words max(const Words& a, const Words& b) { return hn::Max(a.v, b.v); }

inline Truths operator==(const Words& a, const Words& b) { return {a.v == b.v}; }
inline Truths operator!=(const Words& a, const Words& b) { return {a.v != b.v}; }
inline Truths operator<(const Words& a, const Words& b) { return {a.v < b.v}; }
inline Truths operator>(const Words& a, const Words& b) { return {a.v > b.v}; }
inline Truths operator&&(const Truths& a, const Truths& b) { return {hn::And(a.m, b.m)}; }
inline Truths operator||(const Truths& a, const Truths& b) { return {hn::Or(a.m, b.m)}; }
inline Truths operator!(const Truths& a) { return {hn::Not(a.m)}; }

inline bool any(const Truths& holds) { return !hn::AllFalse(Tag(), holds.m); }

inline Words select(const Truths& holds, const Words& yes, const Words& no) {
  return hn::IfThenElse(holds.m, yes.v, no.v);
}

inline Words only_if(const Truths& holds, const Words& value) {
  return hn::IfThenElseZero(holds.m, value.v);
}

inline Words look_up(const uint32_t* table, const Words& at) {
  const auto entries = hn::LoadU(hn::FixedTag<uint32_t, kCodes>(), table);
#if HWY_TARGET == HWY_AVX2
  return hn::TableLookupLanes(entries, hn::IndicesFromVec(Tag(), at.v));
#else
  return hn::TableLookupLanes(hn::ZeroExtendVector(Tag(), entries),
                              hn::IndicesFromVec(Tag(), at.v));
#endif
}

inline Wide<Words> multiply_wide(const Words& a, const Words& b) {
  const auto even = hn::BitCast(Tag(), hn::MulEven(a.v, b.v));
  const auto odd = hn::BitCast(Tag(), hn::MulEven(hn::DupOdd(a.v), hn::DupOdd(b.v)));
  return {hn::OddEven(hn::DupEven(odd), even), hn::OddEven(odd, hn::DupOdd(even))};
}

}  // namespace biotope::ecosystem::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
