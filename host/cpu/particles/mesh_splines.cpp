#include "host/cpu/particles/mesh_splines.hpp"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/cpu/particles/mesh_splines.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace biotope::particles::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// The lanes that hold a row of a spline.
template <int kOrder>
constexpr size_t kWidth = kOrder <= 4 ? 4 : 8;

/// Added to a double under 2^51 in size, it rounds that to a whole number in the low bits.
constexpr double kRounder = 0x1.8p52;

/// Evaluates the polynomials of a row's weights, or of their slopes, side by side.
template <int kOrder, size_t kTerms>
HWY_INLINE void evaluate(const float (&coefficients)[kTerms][kMostSplineOrder], float offset,
                         float* weights) {
  const hn::CappedTag<float, kWidth<kOrder>> tag;
  for (size_t k = 0; k < kWidth<kOrder>; k += hn::MaxLanes(tag)) {
    auto sum = hn::LoadU(tag, coefficients[kTerms - 1] + k);
    BIOTOPE_UNROLL
    for (size_t d = 2; d <= kTerms; ++d) {
      sum = hn::MulAdd(sum, hn::Set(tag, offset), hn::LoadU(tag, coefficients[kTerms - d] + k));
    }
    hn::StoreU(sum, tag, weights + k);
  }
}

/// Weights are worked out for so many particles before any is used, so that the loops over the mesh
/// never wait for a polynomial.
constexpr Index kBatch = 32;

/// Where a particle's rows start, from the start of a plane.
template <int kOrder>
HWY_INLINE void find_rows(const MeshPlan& plan, size_t row_stride, int x, int y,
                          uint32_t (&starts)[kWidth<kOrder>]) {
  const hn::CappedTag<int32_t, kWidth<kOrder>> tag;
  const auto rows = hn::Set(tag, plan.axes[1].points);
  for (size_t k = 0; k < kWidth<kOrder>; k += hn::MaxLanes(tag)) {
    const auto row = hn::Add(hn::Iota(tag, static_cast<int32_t>(k)), hn::Set(tag, y));
    const auto wrapped = hn::Sub(row, hn::IfThenZeroElse(hn::Lt(row, rows), rows));
    const auto start =
        hn::Add(hn::Mul(wrapped, hn::Set(tag, static_cast<int32_t>(row_stride))), hn::Set(tag, x));
    hn::StoreU(start, tag, reinterpret_cast<int32_t*>(starts + k));
  }
}

/// Sums are read and written in aligned groups of four, with a particle's weights along x shifted
/// to suit. A load that overlapped only part of the last particle's store would have to wait for
/// it.
template <int kOrder>
class Spreading {
 public:
  HWY_INLINE void prepare(const MeshPlan& plan, const MeshPlaces& places, Index i, float charge,
                          size_t row_stride) {
    static constexpr BSpline<kOrder> kSpline;
    const int x = places.cell[0][i];
    shift_ = x % kGroup;
    plane_ = places.cell[2][i];
    find_rows<kOrder>(plan, row_stride, x - shift_, places.cell[1][i], row_starts_);
    std::fill_n(along_x_, std::size(along_x_), 0.0);
    widen(kSpline, places.offset[0][i], 1, along_x_ + shift_);
    widen(kSpline, places.offset[1][i], 1, along_y_);
    widen(kSpline, places.offset[2][i], charge * plan.per_quantum, along_z_);
  }

  HWY_INLINE void add_to(const MeshPlan& plan, Slab slab, PaddedMesh<uint64_t> mesh) const {
    constexpr size_t kLeast = round_up<size_t>(kOrder, kGroup);
    if (shift_ + kOrder <= static_cast<int>(kLeast)) return add_points<kLeast>(plan, slab, mesh);
    add_points<round_up<size_t>(kOrder + kGroup - 1, kGroup)>(plan, slab, mesh);
  }

 private:
  static constexpr int kGroup = 4;
  static constexpr hn::CappedTag<double, kGroup> kDoubles{};
  static constexpr size_t kStep = hn::MaxLanes(kDoubles);

  HWY_INLINE static void widen(const BSpline<kOrder>& spline, float offset, float scale,
                               double* weights) {
    const hn::Rebind<float, decltype(kDoubles)> floats;
    float narrow[kWidth<kOrder>];
    evaluate<kOrder>(spline.value, offset, narrow);
    for (size_t k = 0; k < kWidth<kOrder>; k += kStep) {
      hn::StoreU(
          hn::PromoteTo(kDoubles, hn::Mul(hn::LoadU(floats, narrow + k), hn::Set(floats, scale))),
          kDoubles, weights + k);
    }
  }

  template <size_t kPoints>
  HWY_INLINE void add_points(const MeshPlan& plan, Slab slab, PaddedMesh<uint64_t> mesh) const {
    const hn::RebindToUnsigned<decltype(kDoubles)> words;
    for (int z = 0; z < kOrder; ++z) {
      const int plane = plan.axes[2].wrap(plane_ + z);
      if (plane < slab.first || plane >= slab.end) continue;
      hn::Vec<decltype(kDoubles)> row[kPoints / kStep];
      BIOTOPE_UNROLL
      for (size_t k = 0; k < kPoints / kStep; ++k) {
        row[k] = hn::Mul(hn::Load(kDoubles, along_x_ + k * kStep), hn::Set(kDoubles, along_z_[z]));
      }
      BIOTOPE_UNROLL
      for (int y = 0; y < kOrder; ++y) {
        uint64_t* const sums = mesh.row(0, plane) + row_starts_[y];
        const auto weight = hn::Set(kDoubles, along_y_[y]);
        BIOTOPE_UNROLL
        for (size_t k = 0; k < kPoints / kStep; ++k) {
          const auto share =
              hn::BitCast(words, hn::MulAdd(row[k], weight, hn::Set(kDoubles, kRounder)));
          hn::Store(hn::Add(hn::Load(words, sums + k * kStep), share), words, sums + k * kStep);
        }
      }
    }
  }

  alignas(32) double along_x_[kWidth<kOrder> + kGroup];
  double along_y_[kWidth<kOrder>];
  double along_z_[kWidth<kOrder>];
  uint32_t row_starts_[kWidth<kOrder>];
  int shift_;
  int plane_;
};

template <int kOrder>
HWY_FLATTEN void spread(const MeshPlan plan, const MeshPlaces places, const float* charge,
                        Index begin, Index end, Slab slab, PaddedMesh<uint64_t> mesh) {
  Spreading<kOrder> batch[kBatch];
  for (Index i = begin; i < end;) {
    Index count = 0;
    for (; i < end && count < kBatch; ++i) {
      if (charge[i] == 0 || !slab.meets(places.cell[2][i], places.cell[2][i], plan)) continue;
      batch[count++].prepare(plan, places, i, charge[i], mesh.row_stride);
    }
    for (Index k = 0; k < count; ++k) batch[k].add_to(plan, slab, mesh);
  }
}

template <int kOrder>
class Gathering {
 public:
  HWY_INLINE void prepare(const MeshPlan& plan, const MeshPlaces& places, Index i,
                          size_t row_stride) {
    static constexpr BSpline<kOrder> kSpline;
    plane_ = places.cell[2][i];
    find_rows<kOrder>(plan, row_stride, places.cell[0][i], places.cell[1][i], row_starts_);
    BIOTOPE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      evaluate<kOrder>(kSpline.value, places.offset[axis][i], weights_[axis]);
      evaluate<kOrder>(kSpline.slope, places.offset[axis][i], slopes_[axis]);
    }
  }

  /// Sums along y and z.
  HWY_INLINE void read(const MeshPlan& plan, PaddedMesh<float> potential) {
    const hn::CappedTag<float, kWidth<kOrder>> tag;
    for (size_t k = 0; k < kWidth<kOrder>; k += hn::MaxLanes(tag)) {
      auto level = hn::Zero(tag);
      auto along_y = hn::Zero(tag);
      auto along_z = hn::Zero(tag);
      BIOTOPE_UNROLL
      for (int z = 0; z < kOrder; ++z) {
        const float* plane = potential.row(0, plan.axes[2].wrap(plane_ + z)) + k;
        auto plane_level = hn::Zero(tag);
        auto plane_slope = hn::Zero(tag);
        BIOTOPE_UNROLL
        for (int y = 0; y < kOrder; ++y) {
          const auto row = hn::LoadU(tag, plane + row_starts_[y]);
          plane_level = hn::MulAdd(row, hn::Set(tag, weights_[1][y]), plane_level);
          plane_slope = hn::MulAdd(row, hn::Set(tag, slopes_[1][y]), plane_slope);
        }
        level = hn::MulAdd(plane_level, hn::Set(tag, weights_[2][z]), level);
        along_y = hn::MulAdd(plane_slope, hn::Set(tag, weights_[2][z]), along_y);
        along_z = hn::MulAdd(plane_level, hn::Set(tag, slopes_[2][z]), along_z);
      }
      hn::StoreU(hn::Mul(level, hn::LoadU(tag, slopes_[0] + k)), tag, terms_[0] + k);
      hn::StoreU(hn::Mul(along_y, hn::LoadU(tag, weights_[0] + k)), tag, terms_[1] + k);
      hn::StoreU(hn::Mul(along_z, hn::LoadU(tag, weights_[0] + k)), tag, terms_[2] + k);
    }
  }

  [[nodiscard]] HWY_INLINE Vec3 gradient() const {
    Vec3 sum(0);
    BIOTOPE_UNROLL
    for (int x = 0; x < kOrder; ++x) sum += Vec3(terms_[0][x], terms_[1][x], terms_[2][x]);
    return sum;
  }

 private:
  alignas(32) float weights_[3][kWidth<kOrder>];
  float slopes_[3][kWidth<kOrder>];
  float terms_[3][kWidth<kOrder>];
  uint32_t row_starts_[kWidth<kOrder>];
  int plane_;
};

template <int kOrder>
HWY_FLATTEN void gather(const MeshPlan plan, const MeshPlaces places, const float* charge,
                        Index begin, Index end, PaddedMesh<float> potential, ForceColumn column) {
  const Vec3 scale = -plan.quantum * plan.per_length();
  Gathering<kOrder> batch[kBatch];
  for (Index first = begin; first < end; first += kBatch) {
    const Index count = min(kBatch, end - first);
    for (Index k = 0; k < count; ++k)
      batch[k].prepare(plan, places, first + k, potential.row_stride);
    for (Index k = 0; k < count; ++k) {
      if (charge[first + k] != 0) batch[k].read(plan, potential);
    }
    for (Index k = 0; k < count; ++k) {
      const float q = charge[first + k];
      column.add(first + k, q == 0 ? Vec3(0) : batch[k].gradient() * scale * q);
    }
  }
}

}  // namespace

void spread_charges(const MeshPlan& plan, const MeshPlaces& places, const float* charge,
                    Index begin, Index end, Slab slab, PaddedMesh<uint64_t> mesh) {
  with_order(plan.order, [&]<int kOrder>() HWY_ATTR {
    spread<kOrder>(plan, places, charge, begin, end, slab, mesh);
  });
}

void take_plane(const MeshPlan& plan, PaddedMesh<uint64_t> mesh, size_t z,
                PaddedMesh<float> plane) {
  constexpr uint64_t kHalf = uint64_t{1} << (MeshPlan::kSumBits - 1);
  const auto length = static_cast<size_t>(plan.axes[0].points);
  for (int y = 0; y < plan.axes[1].points; ++y) {
    uint64_t* const sums = mesh.row(y, z);
    float* const charges = plane.row(y, 0);
    for (size_t x = 0; x < mesh.kPadding; ++x) sums[x] += std::exchange(sums[length + x], 0);
    for (size_t x = 0; x < length; ++x) {
      // The inverse of the rounding, since AVX2 cannot convert 64-bit integers.
      const uint64_t raised = (std::exchange(sums[x], 0) + kHalf) % (2 * kHalf);
      const auto biased = std::bit_cast<double>(raised | std::bit_cast<uint64_t>(kRounder));
      charges[x] = static_cast<float>(biased - (kRounder + kHalf));
    }
  }
}

void gather_forces(const MeshPlan& plan, const MeshPlaces& places, const float* charge, Index begin,
                   Index end, PaddedMesh<float> potential, ForceColumn column) {
  with_order(plan.order, [&]<int kOrder>() HWY_ATTR {
    gather<kOrder>(plan, places, charge, begin, end, potential, column);
  });
}

}  // namespace biotope::particles::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace biotope::particles {

HWY_EXPORT(spread_charges);
HWY_EXPORT(take_plane);
HWY_EXPORT(gather_forces);

void spread_charges(const MeshPlan& plan, const MeshPlaces& places, const float* charge,
                    Index begin, Index end, Slab slab, PaddedMesh<uint64_t> mesh) {
  HWY_DYNAMIC_DISPATCH(spread_charges)(plan, places, charge, begin, end, slab, mesh);
}

void take_plane(const MeshPlan& plan, PaddedMesh<uint64_t> mesh, size_t z,
                PaddedMesh<float> plane) {
  HWY_DYNAMIC_DISPATCH(take_plane)(plan, mesh, z, plane);
}

void gather_forces(const MeshPlan& plan, const MeshPlaces& places, const float* charge, Index begin,
                   Index end, PaddedMesh<float> potential, ForceColumn column) {
  HWY_DYNAMIC_DISPATCH(gather_forces)(plan, places, charge, begin, end, potential, column);
}

}  // namespace biotope::particles
#endif
