// Particles in the lanes of a vector, and the table look-ups that pair laws need.
#if defined(BIOTOPE_PARTICLE_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef BIOTOPE_PARTICLE_LANES
#undef BIOTOPE_PARTICLE_LANES
#else
#define BIOTOPE_PARTICLE_LANES
#endif

#include "host/cpu/lanes-inl.hpp"
#include "sim/particles/force_term.hpp"
#include "sim/particles/pair_laws.hpp"

HWY_BEFORE_NAMESPACE();
// Beside `Lanes`, so that the laws find them by their arguments.
namespace biotope::HWY_NAMESPACE {

using namespace particles;  // NOLINT(google-build-using-namespace)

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

}  // namespace biotope::HWY_NAMESPACE

namespace biotope::particles::HWY_NAMESPACE {

using namespace biotope::HWY_NAMESPACE;  // NOLINT(google-build-using-namespace)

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
