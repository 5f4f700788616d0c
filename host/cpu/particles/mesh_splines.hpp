// Between particles and the CPU's mesh, a row of a spline at a time in one SIMD vector.
#pragma once

#include "sim/particles/ewald/mesh.hpp"

namespace biotope::particles {

/// Points lie along x, then y, then z. Each row goes on past the box's end for a whole spline, so
/// that no vector has to wrap.
template <class T>
struct PaddedMesh {
  static constexpr int kPadding = kMostSplineOrder;
  static constexpr int kSlack =
      4;  ///< After the padding, for whole vectors of zeros to be added to.

  T* points;
  size_t row_stride;
  size_t plane_stride;

  [[nodiscard]] T* row(size_t y, size_t z) const {
    return points + z * plane_stride + y * row_stride;
  }
};

/// Each particle's `MeshPlace` along each axis.
struct MeshPlaces {
  Planes<int> cell;
  Planes<float> offset;
};

/// The planes from `first` to before `end`.
struct Slab {
  int first;
  int end;

  /// Whether a spline that starts in any plane from `low` to `high` has a point in it.
  [[nodiscard]] bool meets(int low, int high, const MeshPlan& plan) const {
    const int last = high + plan.order - 1;
    return (low < end && last >= first) || last - plan.axes[2].points >= first;
  }
};

/// Adds the particles from `begin` to `end` to the planes of a slab. A sum is in the low
/// `MeshPlan::kSumBits` of its point, and the bits above are left over from rounding.
void spread_charges(const MeshPlan& plan, const MeshPlaces& places, const float* charge,
                    Index begin, Index end, Slab slab, PaddedMesh<uint64_t> mesh);

/// Gives a plane's charges in quanta, with each row's padding folded back, and clears the plane.
void take_plane(const MeshPlan& plan, PaddedMesh<uint64_t> mesh, size_t z, PaddedMesh<float> plane);

/// The potential must be of charges in quanta.
void gather_forces(const MeshPlan& plan, const MeshPlaces& places, const float* charge, Index begin,
                   Index end, PaddedMesh<float> potential, ForceColumn column);

}  // namespace biotope::particles
