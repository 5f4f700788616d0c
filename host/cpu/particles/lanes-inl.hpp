// A Highway vector dressed as a number, so that the pair law runs on it unchanged.
// Like every -inl header, this is compiled once for each instruction set.
#if defined(BIOTOPE_PARTICLE_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef BIOTOPE_PARTICLE_LANES
#undef BIOTOPE_PARTICLE_LANES
#else
#define BIOTOPE_PARTICLE_LANES
#endif

#include <hwy/highway.h>

#include "sim/particles/force_term.hpp"
#include "sim/particles/pair_laws.hpp"

HWY_BEFORE_NAMESPACE();
namespace biotope::particles::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;
using IndexTag = hn::RebindToSigned<FloatTag>;
inline constexpr FloatTag kFloats;
inline constexpr IndexTag kIndices;
inline constexpr uint32_t kLanes = hn::MaxLanes(kFloats);

// Nothing here is always_inline: the law, which has no instruction set of its own, is first inlined
// into a kernel, and only there can these follow it.
struct Lanes {
  hn::Vec<FloatTag> raw;

  Lanes() : raw(hn::Zero(kFloats)) {}
  explicit Lanes(float value) : raw(hn::Set(kFloats, value)) {}
  explicit Lanes(hn::Vec<FloatTag> vector) : raw(vector) {}

  static Lanes load(const float* from) { return Lanes(hn::LoadU(kFloats, from)); }
  void store(float* to) const { hn::StoreU(raw, kFloats, to); }
  [[nodiscard]] float sum() const { return hn::GetLane(hn::SumOfLanes(kFloats, raw)); }
};

inline Lanes operator+(const Lanes& a, const Lanes& b) { return Lanes(hn::Add(a.raw, b.raw)); }
inline Lanes operator-(const Lanes& a, const Lanes& b) { return Lanes(hn::Sub(a.raw, b.raw)); }
inline Lanes operator*(const Lanes& a, const Lanes& b) { return Lanes(hn::Mul(a.raw, b.raw)); }

inline Lanes mul_add(const Lanes& a, const Lanes& b, const Lanes& c) {
  return Lanes(hn::MulAdd(a.raw, b.raw, c.raw));
}

/// c - a b
inline Lanes mul_take(const Lanes& a, const Lanes& b, const Lanes& c) {
  return Lanes(hn::NegMulAdd(a.raw, b.raw, c.raw));
}

inline Lanes at_least(const Lanes& value, const Lanes& least) {
  return Lanes(hn::Max(value.raw, least.raw));
}

inline Lanes at_most(const Lanes& value, const Lanes& most) {
  return Lanes(hn::Min(value.raw, most.raw));
}

inline Lanes quotient(const Lanes& a, const Lanes& b) { return Lanes(hn::Div(a.raw, b.raw)); }
inline Lanes rounded_down(const Lanes& value) { return Lanes(hn::Floor(value.raw)); }
inline Lanes magnitude(const Lanes& value) { return Lanes(hn::Abs(value.raw)); }

inline Lanes only_below(const Lanes& test, const Lanes& limit, const Lanes& value) {
  return Lanes(hn::IfThenElseZero(hn::Lt(test.raw, limit.raw), value.raw));
}

inline Lanes inverse_root(const Lanes& value) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  // The estimate has 12 or 14 good bits, and one step of Newton's method doubles them.
  const Lanes guess(hn::ApproximateReciprocalSqrt(value.raw));
  return guess * Lanes(0.5F) * mul_take(value * guess, guess, Lanes(3.0F));
#else
  return Lanes(hn::Div(hn::Set(kFloats, 1), hn::Sqrt(value.raw)));
#endif
}

/// first, first + 1... Highway's own Iota goes through memory, and stalls, unless it starts at a
/// constant.
inline hn::Vec<IndexTag> counting_from(uint32_t first) {
  return hn::Add(hn::Iota(kIndices, 0), hn::Set(kIndices, static_cast<int32_t>(first)));
}

struct LaneIndices {
  hn::Vec<IndexTag> raw;
};

template <class Tag>
inline hn::Vec<Tag> pick(Tag tag, const hn::TFromD<Tag>* table, const LaneIndices& indices) {
  if constexpr (kLanes >= kMostContacts) {
    return hn::TableLookupLanes(hn::LoadU(tag, table), hn::IndicesFromVec(tag, indices.raw));
  } else {
    return hn::GatherIndex(tag, table, indices.raw);
  }
}

inline LaneIndices contact_between(const SmallTable<uint32_t>& rows, const Lanes& a,
                                   const Lanes& b) {
  const hn::RebindToUnsigned<FloatTag> words;
  const auto row = pick(words, rows, {hn::NearestInt(a.raw)});
  const auto shift = hn::BitCast(words, hn::ShiftLeft<2>(hn::NearestInt(b.raw)));
  return {hn::BitCast(kIndices, hn::And(hn::Shr(row, shift), hn::Set(words, 15)))};
}

inline Lanes look_up(const SmallTable<float>& table, const LaneIndices& indices) {
  return Lanes(pick(kFloats, table, indices));
}

inline Lanes gather(const PairMatrix& matrix, const Lanes& a, const Lanes& b) {
  const auto at = hn::NearestInt(mul_add(a, Lanes(static_cast<float>(matrix.kinds)), b).raw);
  // A shuffle is several times quicker, where one vector holds the whole matrix.
  if (matrix.kinds * matrix.kinds > kLanes)
    return Lanes(hn::GatherIndex(kFloats, matrix.values, at));
  return Lanes(
      hn::TableLookupLanes(hn::LoadU(kFloats, matrix.values), hn::IndicesFromVec(kFloats, at)));
}

inline Cubic<Lanes> gather(const Cubic<float>* cubics, const Lanes& index) {
  const auto at = hn::ShiftLeft<2>(hn::NearestInt(index.raw));
  Cubic<Lanes> cubic;
  BIOTOPE_UNROLL
  for (int k = 0; k < 4; ++k) cubic.of[k] = Lanes(hn::GatherIndex(kFloats, cubics->of + k, at));
  return cubic;
}

/// A particle in each lane.
template <int kDimensions>
struct Bodies {
  Lanes position[kDimensions];
  Traits<Lanes> traits;
};

/// From `b` to `a`.
template <int kDimensions>
struct Separation {
  Lanes along[kDimensions];
  Lanes squared;

  HWY_INLINE Separation(const Bodies<kDimensions>& a, const Bodies<kDimensions>& b) {
    BIOTOPE_UNROLL
    for (int axis = 0; axis < kDimensions; ++axis) {
      along[axis] = a.position[axis] - b.position[axis];
      const Lanes& d = along[axis];
      squared = axis == 0 ? d * d : mul_add(d, d, squared);
    }
  }
};

/// `ForceTotals`, summed in each lane.
struct LaneTotals {
  Lanes energy;
  Lanes coulomb;
  Lanes virial;
  Lanes pairs;

  /// Counts the lanes in which `counted` is positive.
  template <class Terms>
  HWY_INLINE void add(const Terms& terms, const Lanes& r2, const Lanes& counted) {
    energy = energy + only_below(Lanes(), counted, potential(terms, r2));
    coulomb = coulomb + only_below(Lanes(), counted, coulomb_energy(terms, r2));
    virial = virial + only_below(Lanes(), counted, force_over_distance(terms, r2) * r2);
    pairs = pairs + only_below(Lanes(), counted, only_below(r2, terms.reach2, Lanes(1.0F)));
  }

  [[nodiscard]] HWY_INLINE ForceTotals sum() const {
    return {energy.sum(), coulomb.sum(), virial.sum(), static_cast<int64_t>(pairs.sum())};
  }
};

}  // namespace biotope::particles::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
