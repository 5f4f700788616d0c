// A tile is the 16 pairs between two clusters: lane 4 a + b holds particle a of the first and
// particle b of the second. Vectors of fewer than 16 lanes take it in parts.
#if defined(BIOTOPE_PARTICLE_TILE) == defined(HWY_TARGET_TOGGLE)
#ifdef BIOTOPE_PARTICLE_TILE
#undef BIOTOPE_PARTICLE_TILE
#else
#define BIOTOPE_PARTICLE_TILE
#endif

#include "host/cpu/particles/clusters.hpp"
#include "host/cpu/particles/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace biotope::particles::HWY_NAMESPACE {

/// The lanes of a tile from `first` on.
struct TilePart {
  static constexpr uint32_t kTileLanes = kClusterSize * kClusterSize;

  uint32_t first;

  /// a, and b, in each lane.
  [[nodiscard]] HWY_INLINE hn::Vec<IndexTag> a() const {
    return hn::ShiftRight<2>(counting_from(first));
  }
  [[nodiscard]] HWY_INLINE hn::Vec<IndexTag> b() const {
    return hn::And(counting_from(first), hn::Set(kIndices, 3));
  }

  /// 1 in the lanes whose bit is set, and 0 in the others.
  [[nodiscard]] HWY_INLINE Lanes chosen(uint32_t bits) const {
    const auto shifted =
        hn::Shr(hn::Set(kIndices, static_cast<int32_t>(bits)), counting_from(first));
    return Lanes(hn::ConvertTo(kFloats, hn::And(shifted, hn::Set(kIndices, 1))));
  }

#if HWY_TARGET == HWY_SCALAR
  [[nodiscard]] Lanes as_first(const float* four) const { return Lanes(four[first / 4]); }
  [[nodiscard]] Lanes as_second(const float* four) const { return Lanes(four[first % 4]); }
  void add_to_first(const Lanes& force, float* sums) const { sums[first / 4] += force.sum(); }
#else
  [[nodiscard]] HWY_INLINE Lanes as_first(const float* four) const {
    return Lanes(hn::TableLookupLanes(as_second(four).raw, hn::IndicesFromVec(kFloats, a())));
  }

  [[nodiscard]] HWY_INLINE static Lanes as_second(const float* four) {
    return Lanes(hn::LoadDup128(kFloats, four));
  }

  /// Sums over b, and adds each sum where the second cluster's particle of that number would go.
  HWY_INLINE void add_to_first(const Lanes& force, float* sums) const {
    const auto halves = hn::Add(force.raw, hn::Shuffle2301(force.raw));
    const auto diagonal = hn::RebindMask(kFloats, hn::Eq(a(), b()));
    const Lanes whole(hn::IfThenElseZero(diagonal, hn::Add(halves, hn::Shuffle1032(halves))));
    (Lanes::load(sums) + whole).store(sums);
  }
#endif
};

}  // namespace biotope::particles::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
