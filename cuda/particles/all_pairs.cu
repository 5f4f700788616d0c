// Every particle against every other, for a law with no cutoff, a tile of shared memory at a time.
#include "cuda/particles/engines.cuh"
#include "sim/engine/spatial_hash.hpp"

namespace biotope::particles {
namespace {

constexpr uint32_t kTile = 256;

/// Keeps a launch far below a display's watchdog, even on a small GPU.
constexpr uint64_t kMostPairsInALaunch = 4'000'000'000;

/// Left to itself, the compiler spills the registers of the longer laws.
template <class Pairs>
constexpr int kBlocksAtOnce = Pairs::kKinds ? 2 : 0;

/// The particles from `begin` to `end` act on all.
template <class Pairs>
struct Sweep {
  State state;
  Pairs pairs;
  Index begin;
  Index end;
};

/// Calls `pair(j, terms, separation, squared distance)` for each j, and `tile_done()` after each
/// tile: summing tiles, and then their sums, keeps float32's error small.
template <int kDimensions, class Pairs, class Pair, class TileDone>
__device__ __forceinline__ void sweep_tiles(const Sweep<Pairs>& sweep, Index i, const Pair& pair,
                                            const TileDone& tile_done) {
  __shared__ Point points[kTile];
  __shared__ float diameters[kTile];
  __shared__ float kinds[kTile];
  const State& state = sweep.state;
  const Vec3 own = state.at(state.probe, i);
  const Traits<float> ours = state.traits<Pairs>(i, state.root[i]);
  for (Index first = sweep.begin; first < sweep.end; first += kTile) {
    const Index size = min(kTile, sweep.end - first);
    if (threadIdx.x < size) {
      const Index j = first + threadIdx.x;
      const Vec3 at = state.at(state.probe, j);
      points[threadIdx.x] = {at.x, at.y, at.z, state.root[j]};
      diameters[threadIdx.x] = state.diameter[j];
      if (Pairs::kKinds) kinds[threadIdx.x] = state.kind[j];
    }
    __syncthreads();
#pragma unroll 8
    for (Index k = 0; k < size; ++k) {
      const Point other = points[k];
      const Vec3 apart = own - other.position();
      float r2 = mul_add(apart.y, apart.y, apart.x * apart.x);
      if (kDimensions == 3) r2 = mul_add(apart.z, apart.z, r2);
      pair(first + k, sweep.pairs.terms(ours, {other.w, diameters[k], kinds[k]}), apart, r2);
    }
    tile_done();
    __syncthreads();
  }
}

template <int kDimensions, class Pairs>
__global__ void __launch_bounds__(kTile, kBlocksAtOnce<Pairs>)
    all_pairs_kernel(const __grid_constant__ Sweep<Pairs> sweep, Vec3* forces) {
  const Index i = min(thread_index(), sweep.state.count - 1);
  Vec3 total(0);
  Vec3 tile(0);
  sweep_tiles<kDimensions>(
      sweep, i,
      [&](Index, const auto& terms, Vec3 apart, float r2) {
        const float push = force_over_distance(terms, r2);
#pragma unroll
        for (int axis = 0; axis < kDimensions; ++axis) {
          tile[axis] = mul_add(push, apart[axis], tile[axis]);
        }
      },
      [&] {
        total += tile;
        tile = Vec3(0);
      });
  if (i == thread_index()) forces[i] = sweep.begin == 0 ? total : forces[i] + total;
}

template <int kDimensions, class Pairs>
__global__ void __launch_bounds__(kTile, kBlocksAtOnce<Pairs>)
    all_pairs_energy_kernel(const __grid_constant__ Sweep<Pairs> sweep, ForceTotals* totals) {
  const Index i = min(thread_index(), sweep.state.count - 1);
  ForceTotals total =
      sweep.begin == 0 ? ForceTotals{.pairs = sweep.state.count - 1 - i} : totals[i];
  Vec3 tile(0);
  sweep_tiles<kDimensions>(
      sweep, i,
      [&](Index j, const auto& terms, Vec3, float r2) {
        if (j <= i) return;
        tile += Vec3(potential(terms, r2), coulomb_energy(terms, r2),
                     force_over_distance(terms, r2) * r2);
      },
      [&] {
        total.merge({tile.x, tile.y, tile.z});
        tile = Vec3(0);
      });
  if (i == thread_index()) totals[i] = total;
}

class AllPairsEngine final : public PairEngine {
 public:
  AllPairsEngine(CudaBackend& backend, const State& state, const ReachSummary& reaches)
      : backend_(backend),
        reaches_(reaches),
        forces_(backend, state.count),
        energies_(backend, state.count),
        totals_(backend) {}

  void open(const IntegratorStage& stage) override {
    with_dimensions(stage.state.box, [&]<int kDimensions>() {
      backend_.for_each("move", stage.state.count, MoveBy<kDimensions>{stage, forces_.data()});
    });
  }

  void evaluate(const IntegratorStage& stage) override {
    with_direct_law(
        stage.state.box, reaches_.laws, [&]<int kDimensions, class Pairs>(const Pairs& pairs) {
          sweep("forces", all_pairs_kernel<kDimensions, Pairs>, stage.state, pairs, forces_.data());
        });
    open(stage);
  }

  ForceTotals measure(const IntegratorStage& next) override {
    const State& state = next.state;
    with_direct_law(state.box, reaches_.laws,
                    [&]<int kDimensions, class Pairs>(const Pairs& pairs) {
                      sweep("measure", all_pairs_energy_kernel<kDimensions, Pairs>, state, pairs,
                            energies_.data());
                    });
    return totals_(backend_, state.count, ReadPart<ForceTotals>{energies_.data()});
  }

 private:
  template <class Pairs, class Sum>
  void sweep(const char* stage_name, void (*kernel)(Sweep<Pairs>, Sum*), const State& state,
             const Pairs& pairs, Sum* sums) {
    const uint64_t at_once = round_up<uint64_t>(kMostPairsInALaunch / (state.count + 1) + 1, kTile);
    for (uint64_t begin = 0; begin < state.count; begin += at_once) {
      const auto end = static_cast<Index>(min<uint64_t>(begin + at_once, state.count));
      backend_.launch(stage_name, kernel, state.count, kTile,
                      {state, pairs, static_cast<Index>(begin), end}, sums);
    }
  }

  CudaBackend& backend_;
  ReachSummary reaches_;
  Buffer<Vec3> forces_;
  Buffer<ForceTotals> energies_;
  Totals totals_;
};

}  // namespace

std::unique_ptr<PairEngine> make_all_pairs_engine(CudaBackend& backend, const State& state,
                                                  const ReachSummary& reaches) {
  return std::make_unique<AllPairsEngine>(backend, state, reaches);
}

}  // namespace biotope::particles
