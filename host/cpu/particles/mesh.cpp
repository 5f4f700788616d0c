// Ewald's mesh on the CPU. A thread spreads into its own slab of planes, so it needs no atomics.
// The transform is cut into planes of constant z and sheets of constant y, each small enough for
// the cache, and each done by the same plan whichever thread takes it.
#include <algorithm>

#include "biotope/error.hpp"
#include "host/cpu/backend.hpp"
#include "host/cpu/fftw.hpp"
#include "host/cpu/particles/mesh_splines.hpp"

namespace biotope::particles {
namespace {

using Complex = FftPlan::Complex;

/// A whole, odd number of cache lines, so that rows do not compete for the same places in the
/// cache.
template <class T>
size_t padded(size_t count) {
  constexpr size_t kInALine = 64 / sizeof(T);
  return (divide_up(count, kInALine) | 1) * kInALine;
}

template <class T>
class MeshBuffer {
 public:
  MeshBuffer(Device& device, size_t row_length, size_t rows, size_t planes)
      : row_stride_(padded<T>(row_length)),
        plane_stride_(padded<T>(row_stride_ * rows)),
        points_(device, plane_stride_ * planes) {
    if (plane_stride_ > INT32_MAX) throw InputError("a plane of Ewald's mesh is too large");
  }

  [[nodiscard]] PaddedMesh<T> view(size_t first_plane = 0) const {
    return {points_.data() + first_plane * plane_stride_, row_stride_, plane_stride_};
  }
  [[nodiscard]] T* plane(size_t z) const { return view(z).points; }
  [[nodiscard]] int row_stride() const { return static_cast<int>(row_stride_); }
  [[nodiscard]] int plane_stride() const { return static_cast<int>(plane_stride_); }

 private:
  size_t row_stride_;
  size_t plane_stride_;
  Buffer<T> points_;
};

struct PlaceAlongAxis {
  MeshAxis axis;
  const float* probe;
  int* cell;
  float* offset;

  void operator()(Index i) const {
    const MeshPlace place = axis.place(probe[i]);
    cell[i] = place.cell;
    offset[i] = place.offset;
  }
};

class CpuMesh final : public ForceTerm {
 public:
  CpuMesh(CpuBackend& backend, const MeshPlan& plan)
      : backend_(backend),
        plan_(plan),
        waves_(plan.waves()),
        cells_(backend),
        offsets_(backend),
        totals_(backend) {}

  void add_forces(const State& state, const HaltCheck& halt_check, ForceColumn column) override {
    if (halt_check.halted()) return;
    transform_charges(state);
    for_each_sheet([&](int y, PaddedMesh<Complex> sheet) {
      run_as(backend_.isa(), [&] {
        for_each_wave(y, sheet, [](Complex& value, int, Wave along_x, Wave along_y, Wave along_z) {
          value *= Influence::of(along_x, along_y, along_z);
        });
      });
      from_sheet_.run(sheet.points, spectrum_.view().row(y, 0));
    });
    in_parallel("fft", nz_, [&](int z, uint32_t) {
      from_plane_.run(spectrum_.plane(z), potential_.plane(z));
      for (int y = 0; y < ny_; ++y) {
        float* row = potential_.view().row(y, z);
        std::copy_n(row, kPadding, row + nx_);
      }
    });
    backend_.for_ranges("gather", state.count, kChunk, [&](Index begin, Index end) {
      gather_forces(plan_, places(), state.charge, begin, end, potential_.view(), column);
    });
  }

  ForceTotals measure(const State& state) override {
    const Device::ProfileScope stage(backend_, "measure");
    transform_charges(state);
    std::vector<ForceTotals> sheets(ny_);
    for_each_sheet([&](int y, PaddedMesh<Complex> sheet) {
      for_each_wave(y, sheet, [&](Complex value, int x, Wave along_x, Wave along_y, Wave along_z) {
        sheets[y].merge(
            plan_.wave_totals(x, along_x, along_y, along_z, value.real(), value.imag()));
      });
    });
    ForceTotals totals =
        plan_.self_and_background(totals_(backend_, state.count, ChargeSumsOf{state.charge}));
    for (const ForceTotals& sheet : sheets) totals.merge(sheet);
    return totals;
  }

 private:
  static constexpr int kPadding = PaddedMesh<float>::kPadding;

  /// So many rows lie close together, and a slab can often skip them all.
  static constexpr Index kChunk = 256;

  template <class Work>
  void in_parallel(const char* stage_name, int tasks, const Work& work) {
    const Device::ProfileScope stage(backend_, stage_name);
    backend_.threads().run(static_cast<size_t>(tasks), [&](size_t task, uint32_t worker) {
      work(static_cast<int>(task), worker);
    });
  }

  [[nodiscard]] MeshPlaces places() const {
    return {{cells_.data(), cells_.size() / 3}, {offsets_.data(), offsets_.size() / 3}};
  }

  void find_places(const State& state) {
    cells_.reserve(3 * size_t{state.count});
    offsets_.reserve(3 * size_t{state.count});
    for (int axis = 0; axis < 3; ++axis) {
      backend_.for_each("spread", state.count,
                        PlaceAlongAxis{plan_.axes[axis], state.probe[axis], places().cell[axis],
                                       places().offset[axis]});
    }
    planes_of_chunk_.resize(divide_up(state.count, kChunk));
    backend_.for_ranges("spread", state.count, 16 * kChunk, [&](Index begin, Index end) {
      for (Index first = begin; first < end; first += kChunk) {
        int low = nz_;
        int high = 0;
        for (const int z : std::span(places().cell[2] + first, min(kChunk, end - first))) {
          low = min(low, z);
          high = max(high, z);
        }
        planes_of_chunk_[first / kChunk] = {low, high};
      }
    });
  }

  /// Leaves the spectrum transformed along x and y.
  void transform_charges(const State& state) {
    find_places(state);
    const int slabs = std::min(static_cast<int>(backend_.threads().count()), nz_ / 2);
    in_parallel("spread", slabs, [&](int k, uint32_t) {
      const Slab slab{k * nz_ / slabs, (k + 1) * nz_ / slabs};
      for (Index first = 0; first < state.count; first += kChunk) {
        const auto [low, high] = planes_of_chunk_[first / kChunk];
        if (!slab.meets(low, high, plan_)) continue;
        spread_charges(plan_, places(), state.charge, first, min(first + kChunk, state.count), slab,
                       sums_.view());
      }
    });
    in_parallel("fft", nz_, [&](int z, uint32_t) {
      take_plane(plan_, sums_.view(), z, potential_.view(z));
      to_plane_.run(potential_.plane(z), spectrum_.plane(z));
    });
  }

  /// Transforms each sheet along z, into rows that run along z, and calls `work(y, sheet)`.
  template <class Work>
  void for_each_sheet(const Work& work) {
    in_parallel("fft", ny_, [&](int y, uint32_t worker) {
      to_sheet_.run(spectrum_.view().row(y, 0), sheets_.plane(worker));
      work(y, sheets_.view(worker));
    });
  }

  template <class Visit>
  void for_each_wave(int y, PaddedMesh<Complex> sheet, const Visit& visit) const {
    const Influence influence = plan_.influence(waves_.data());
    const Wave along_y = influence.waves[1][y];
    const int length = nz_;
    for (int x = 0; x < half_; ++x) {
      const Wave along_x = influence.waves[0][x];
      Complex* const row = sheet.row(x, 0);
      BIOTOPE_INDEPENDENT
      for (int z = 0; z < length; ++z) visit(row[z], x, along_x, along_y, influence.waves[2][z]);
    }
  }

  CpuBackend& backend_;
  MeshPlan plan_;
  std::vector<Wave> waves_;
  Buffer<int> cells_;
  Buffer<float> offsets_;
  Totals totals_;
  std::vector<std::pair<int, int>> planes_of_chunk_;  ///< The lowest and highest cell along z.

  int nx_ = plan_.axes[0].points;
  int ny_ = plan_.axes[1].points;
  int nz_ = plan_.axes[2].points;
  int half_ = nx_ / 2 + 1;  ///< A real mesh's other waves along x mirror these.

  MeshBuffer<uint64_t> sums_ =
      MeshBuffer<uint64_t>(backend_, nx_ + kPadding + PaddedMesh<uint64_t>::kSlack, ny_, nz_);
  MeshBuffer<float> potential_ =
      MeshBuffer<float>(backend_, nx_ + kPadding, ny_, nz_);  ///< The charges, at first.
  MeshBuffer<Complex> spectrum_ = MeshBuffer<Complex>(backend_, half_, ny_, nz_);
  MeshBuffer<Complex> sheets_ =
      MeshBuffer<Complex>(backend_, nz_, half_, backend_.threads().count());

  FftPlan to_plane_ = FftPlan::real_to_complex(
      {{{ny_, potential_.row_stride(), spectrum_.row_stride()}, {nx_, 1, 1}}}, potential_.plane(0),
      spectrum_.plane(0));
  FftPlan from_plane_ = FftPlan::complex_to_real(
      {{{ny_, spectrum_.row_stride(), potential_.row_stride()}, {nx_, 1, 1}}}, spectrum_.plane(0),
      potential_.plane(0));
  FftPlan to_sheet_ = FftPlan::complex_to_complex({nz_, spectrum_.plane_stride(), 1},
                                                  {half_, 1, sheets_.row_stride()}, true,
                                                  spectrum_.plane(0), sheets_.plane(0));
  FftPlan from_sheet_ = FftPlan::complex_to_complex({nz_, 1, spectrum_.plane_stride()},
                                                    {half_, sheets_.row_stride(), 1}, false,
                                                    sheets_.plane(0), spectrum_.plane(0));
};

}  // namespace

std::unique_ptr<ForceTerm> make_mesh_term(CpuBackend& backend, const MeshPlan& plan) {
  return std::make_unique<CpuMesh>(backend, plan);
}

}  // namespace biotope::particles
