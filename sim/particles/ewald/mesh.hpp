// Smooth particle-mesh Ewald (Essmann and others, 1995): charges are spread on a mesh, transformed,
// multiplied by an influence function and transformed back, and the slope of that potential is
// gathered at each charge. This is what the two back ends' meshes share.
#pragma once

#include "sim/particles/ewald/b_spline.hpp"
#include "sim/particles/ewald/charge_statistics.hpp"
#include "sim/particles/force_term.hpp"

namespace biotope::particles {

/// Where a coordinate lies along an axis of the mesh.
struct MeshPlace {
  int cell;
  float offset;  ///< From the cell's middle, in cells.
};

struct MeshAxis {
  int points;
  float per_length;
  float
      per_length_rest;  ///< What float32 lost of it, which would show at the far end of a long box.
  float per_points;

  /// For any number at all: a NaN is in the first cell.
  [[nodiscard]] BIOTOPE_HD MeshPlace place(float x) const {
    const auto size = static_cast<float>(points);
    const float corner = floorf(x * per_length);
    const float cell = corner - size * floorf((corner + 0.5F) * per_points);
    return {static_cast<int>(min(cell > 0 ? cell : 0, size - 1)),
            fmaf(x, per_length_rest, fmaf(x, per_length, -corner) - 0.5F)};
  }

  /// For a point up to one lap past the end.
  [[nodiscard]] BIOTOPE_HD int wrap(int point) const {
    return point < points ? point : point - points;
  }
};

/// One axis's factor of the influence function, and its term of k^2, for a wave.
struct Wave {
  float weight;
  float k2;
};

/// G(k) = 4 pi k_e / (V k^2) exp(-k^2 / (4 a^2)) U^2 / (sum of U^2 over k's aliases)^2, where U is
/// the spline's transform. Unlike the plain 1 / |b(k)|^2, it leaves no first-order bias in the
/// energy.
struct Influence {
  const Wave* waves[3];

  [[nodiscard]] BIOTOPE_HD static float of(Wave x, Wave y, Wave z) {
    const float k2 = x.k2 + (y.k2 + z.k2);
    return k2 > 0 ? x.weight * (y.weight * z.weight) / k2 : 0;
  }
};

/// All that a back end needs to make its mesh.
struct MeshPlan {
  /// A point's charge is a whole number of `quantum`, so that the order of adding cannot show. One
  /// particle's share fits in 31 bits, and any sum in kSumBits.
  static constexpr int kSumBits = 51;

  MeshAxis axes[3];
  int order;
  float splitting;
  float quantum;
  float per_quantum;
  double coulomb_constant;
  double volume;

  MeshPlan(const EwaldParameters& parameters, const Box& box, float constant, Index count,
           float largest_charge);

  [[nodiscard]] size_t points() const {
    return size_t{1} * axes[0].points * axes[1].points * axes[2].points;
  }

  [[nodiscard]] BIOTOPE_HD Vec3 per_length() const {
    return {axes[0].per_length, axes[1].per_length, axes[2].per_length};
  }

  /// Those along x, y and z, one after another. The constants are in x's.
  [[nodiscard]] std::vector<Wave> waves() const;
  [[nodiscard]] Influence influence(const Wave* waves) const {
    return {{waves, waves + axes[0].points, waves + axes[0].points + axes[1].points}};
  }

  /// The energy and virial in a point of the half spectrum of charges in quanta, the `column`-th
  /// along x. Most stand for their mirror image too.
  [[nodiscard]] BIOTOPE_HD ForceTotals wave_totals(int column, Wave x, Wave y, Wave z, double real,
                                                   double imaginary) const {
    const double share = column == 0 || 2 * column == axes[0].points ? 0.5 : 1;
    const double energy =
        share * Influence::of(x, y, z) * (real * real + imaginary * imaginary) * quantum * quantum;
    return {energy, energy, energy * (1 - (x.k2 + y.k2 + z.k2) / (2 * splitting * splitting))};
  }

  /// What the waves' sum must be corrected by: it counts each charge's energy in its own field, and
  /// a net charge is neutralised by a uniform background.
  [[nodiscard]] ForceTotals self_and_background(const ChargeSums& charges) const;
};

std::unique_ptr<ForceTerm> make_mesh_term(CpuBackend& backend, const MeshPlan& plan);
std::unique_ptr<ForceTerm> make_mesh_term(CudaBackend& backend, const MeshPlan& plan);

}  // namespace biotope::particles
