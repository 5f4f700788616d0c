// Ewald's mesh on the GPU: spread, convert, transform, multiply, transform back and gather, with no
// memset, copy or allocation. Particles are sorted by cell, so neighbouring threads touch
// neighbouring points.
#include "cuda/backend.cuh"
#include "cuda/cufft.hpp"
#include "sim/particles/ewald/mesh.hpp"

namespace biotope::particles {
namespace {

template <size_t kTerms>
BIOTOPE_HD float weight_of(const float (&coefficients)[kTerms][kMostSplineOrder], int point,
                           float offset) {
  float sum = coefficients[kTerms - 1][point];
  BIOTOPE_UNROLL
  for (size_t d = 2; d <= kTerms; ++d) sum = mul_add(sum, offset, coefficients[kTerms - d][point]);
  return sum;
}

/// A particle has `kOrder` threads in a row, whose atomic additions land next to each other.
template <int kOrder>
struct SpreadCharges {
  /// Keeps a launch far below a display's watchdog.
  static constexpr Index kParticlesInALaunch = 1 << 20;

  MeshPlan plan;
  Planes<float> probe;
  const float* charge;
  Index first;
  uint64_t* sums;
  BSpline<kOrder> spline{};

  /// A thread adds one particle's points that have one x.
  __device__ void operator()(Index thread) const {
    const Index i = first + thread / kOrder;
    const auto column = static_cast<int>(thread % kOrder);
    const float quanta = charge[i] * plan.per_quantum;
    if (quanta == 0) return;
    const MeshPlace x = plan.axes[0].place(probe[0][i]);
    const MeshPlace y = plan.axes[1].place(probe[1][i]);
    const MeshPlace z = plan.axes[2].place(probe[2][i]);
    const float in_column = quanta * weight_of(spline.value, column, x.offset);
    float in_row[kOrder];
    uint32_t row_starts[kOrder];
#pragma unroll
    for (int k = 0; k < kOrder; ++k) {
      in_row[k] = in_column * weight_of(spline.value, k, y.offset);
      row_starts[k] =
          plan.axes[1].wrap(y.cell + k) * plan.axes[0].points + plan.axes[0].wrap(x.cell + column);
    }
#pragma unroll
    for (int plane = 0; plane < kOrder; ++plane) {
      const float weight = weight_of(spline.value, plane, z.offset);
      const uint32_t start =
          plan.axes[2].wrap(z.cell + plane) * plan.axes[1].points * plan.axes[0].points;
#pragma unroll
      for (int k = 0; k < kOrder; ++k) {
        // Through 32 bits, because GeForce cards convert to 64 at their float64 speed.
        const int64_t share = __float2int_rn(weight * in_row[k]);
        atomic_add(sums + (start + row_starts[k]), static_cast<uint64_t>(share));
      }
    }
  }
};

/// Also clears the sums for the next evaluation.
struct TakeCharges {
  uint64_t* sums;
  float* mesh;

  BIOTOPE_HD void operator()(Index point) const {
    // In two halves, for the same reason.
    const auto sum = static_cast<int64_t>(sums[point]);
    const auto low = static_cast<int32_t>(sum);
    mesh[point] = mul_add(static_cast<float>(static_cast<int32_t>((sum - low) >> 32)), 0x1p32F,
                          static_cast<float>(low));
    sums[point] = 0;
  }
};

/// The half spectrum, a point a thread.
struct Spectrum {
  float2* values;
  Influence influence;
  uint32_t half;  ///< Points along x.
  uint32_t rows;  ///< Along y.

  [[nodiscard]] BIOTOPE_HD Wave along_x(Index point) const {
    return influence.waves[0][point % half];
  }
  [[nodiscard]] BIOTOPE_HD Wave along_y(Index point) const {
    return influence.waves[1][point / half % rows];
  }
  [[nodiscard]] BIOTOPE_HD Wave along_z(Index point) const {
    return influence.waves[2][point / half / rows];
  }
};

/// The influence is real and even, so the spectrum stays Hermitian.
struct Convolve {
  Spectrum spectrum;

  BIOTOPE_HD void operator()(Index point) const {
    const float factor =
        Influence::of(spectrum.along_x(point), spectrum.along_y(point), spectrum.along_z(point));
    const float2 value = spectrum.values[point];
    spectrum.values[point] = {factor * value.x, factor * value.y};
  }
};

struct TotalsOfWave {
  MeshPlan plan;
  Spectrum spectrum;

  BIOTOPE_HD ForceTotals operator()(Index point) const {
    const float2 value = spectrum.values[point];
    return plan.wave_totals(static_cast<int>(point % spectrum.half), spectrum.along_x(point),
                            spectrum.along_y(point), spectrum.along_z(point), value.x, value.y);
  }
};

/// A thread sums the slope of the potential over one particle's points.
template <int kOrder>
struct GatherForces {
  MeshPlan plan;
  Planes<float> probe;
  const float* charge;
  const float* potential;
  ForceColumn column;
  BSpline<kOrder> spline{};

  __device__ void operator()(Index i) const {
    const float q = charge[i];
    column.add(i, q == 0 ? Vec3(0) : gradient(i) * plan.per_length() * (-plan.quantum * q));
  }

 private:
  [[nodiscard]] __device__ Vec3 gradient(Index i) const {
    const MeshPlace x = plan.axes[0].place(probe[0][i]);
    const MeshPlace y = plan.axes[1].place(probe[1][i]);
    const MeshPlace z = plan.axes[2].place(probe[2][i]);
    Vec2 along_x[kOrder];  // A weight and its slope.
    Vec2 along_y[kOrder];
    uint32_t columns[kOrder];
#pragma unroll
    for (int k = 0; k < kOrder; ++k) {
      along_x[k] = weight_and_slope(k, x.offset);
      along_y[k] = weight_and_slope(k, y.offset);
      columns[k] = plan.axes[0].wrap(x.cell + k);
    }
    Vec3 sum(0);
#pragma unroll 1
    for (int plane = 0; plane < kOrder; ++plane) {
      const uint32_t first_row = plan.axes[2].wrap(z.cell + plane) * plan.axes[1].points;
      Vec3 in_plane(0);  // The slopes along x and y, and the level.
#pragma unroll
      for (int row = 0; row < kOrder; ++row) {
        const uint32_t start = (first_row + plan.axes[1].wrap(y.cell + row)) * plan.axes[0].points;
        float level = 0;
        float slope = 0;
#pragma unroll
        for (int k = 0; k < kOrder; ++k) {
          const float value = __ldg(potential + (start + columns[k]));
          level = mul_add(value, along_x[k].x, level);
          slope = mul_add(value, along_x[k].y, slope);
        }
        in_plane = {mul_add(slope, along_y[row].x, in_plane.x),
                    mul_add(level, along_y[row].y, in_plane.y),
                    mul_add(level, along_y[row].x, in_plane.z)};
      }
      const Vec2 along_z = weight_and_slope(plane, z.offset);
      sum += in_plane * Vec3(along_z.x, along_z.x, along_z.y);
    }
    return sum;
  }

  [[nodiscard]] __device__ Vec2 weight_and_slope(int point, float offset) const {
    return {weight_of(spline.value, point, offset), weight_of(spline.slope, point, offset)};
  }
};

class CudaMesh final : public ForceTerm {
 public:
  CudaMesh(CudaBackend& backend, const MeshPlan& plan)
      : backend_(backend),
        plan_(plan),
        half_(plan.axes[0].points / 2 + 1),
        fft_({plan.axes[0].points, plan.axes[1].points, plan.axes[2].points}, backend.stream()),
        waves_(backend, plan.waves()),
        sums_(backend, plan.points()),
        mesh_(backend, plan.points()),
        spectrum_(backend, plan.points() / plan.axes[0].points * half_),
        totals_(backend) {}

  /// The transforms cannot be skipped. Behind a halt they work on an empty mesh.
  void add_forces(const State& state, const HaltCheck& halt_check, ForceColumn column) override {
    transform_charges(state, [&](Index threads, const auto& spread) {
      unless_halted(backend_, "spread", halt_check, threads, spread);
    });
    backend_.for_each("fft", static_cast<Index>(spectrum_.size()), Convolve{spectrum()});
    backend_.call_library("fft", [&] { fft_.backward(spectrum_.data(), mesh_.data()); });
    with_order(plan_.order, [&]<int kOrder>() {
      unless_halted(backend_, "gather", halt_check, state.count,
                    GatherForces<kOrder>{plan_, state.probe, state.charge, mesh_.data(), column});
    });
  }

  ForceTotals measure(const State& state) override {
    const Device::ProfileScope stage(backend_, "measure");
    transform_charges(state, [&](Index threads, const auto& spread) {
      backend_.for_each("spread", threads, spread);
    });
    ForceTotals totals =
        plan_.self_and_background(totals_(backend_, state.count, ChargeSumsOf{state.charge}));
    totals.merge(
        totals_(backend_, static_cast<Index>(spectrum_.size()), TotalsOfWave{plan_, spectrum()}));
    return totals;
  }

 private:
  template <class Launch>
  void transform_charges(const State& state, const Launch& launch) {
    with_order(plan_.order, [&]<int kOrder>() {
      using Spread = SpreadCharges<kOrder>;
      for (Index first = 0; first < state.count; first += Spread::kParticlesInALaunch) {
        launch(min(Spread::kParticlesInALaunch, state.count - first) * kOrder,
               Spread{plan_, state.probe, state.charge, first, sums_.data()});
      }
    });
    backend_.for_each("fft", static_cast<Index>(mesh_.size()),
                      TakeCharges{sums_.data(), mesh_.data()});
    backend_.call_library("fft", [&] { fft_.forward(mesh_.data(), spectrum_.data()); });
  }

  [[nodiscard]] Spectrum spectrum() const {
    return {spectrum_.data(), plan_.influence(waves_.data()), half_,
            static_cast<uint32_t>(plan_.axes[1].points)};
  }

  CudaBackend& backend_;
  MeshPlan plan_;
  uint32_t half_;
  CudaFft fft_;  ///< Before the buffers: freeing those first drops the graphs that use its plans.
  Buffer<Wave> waves_;
  Buffer<uint64_t> sums_;
  Buffer<float> mesh_;  ///< The charges, and then the potential.
  Buffer<float2> spectrum_;
  Totals totals_;
};

}  // namespace

std::unique_ptr<ForceTerm> make_mesh_term(CudaBackend& backend, const MeshPlan& plan) {
  return std::make_unique<CudaMesh>(backend, plan);
}

}  // namespace biotope::particles
