#include "sim/agents/brains.hpp"

#include <cmath>

#include "cuda/backend.cuh"
#include "sim/agents/heredity.hpp"

namespace biotope {
namespace {

constexpr uint32_t kBrainBlock = 128;

/// Layers with up to this many inputs have code of their own, with no loads to mask.
constexpr uint32_t kMostExactFanIn = 16;

/// One exponential and one reciprocal from the special function unit, good to 3e-7.
__device__ __forceinline__ float logistic(float x) {
  return __fdividef(1, 1 + __expf(fminf(-x, 40)));
}

struct BrainLayer {
  const float* weights;
  float* values;  ///< The thread's own column of shared memory: the inputs, and then the outputs.
  uint32_t fan_in;
  uint32_t width;
  float scale;  ///< 1 for a sigmoid, and 2 for tanh.

  /// The inputs are in registers, which takes a bound on their number at compile time.
  template <uint32_t kInputs>
  __device__ void evaluate() const {
    constexpr Index kTile = TiledWeights::kTile;
    const uint32_t used = kInputs <= kMostExactFanIn ? kInputs : fan_in;
    float inputs[kInputs];
#pragma unroll
    for (uint32_t i = 0; i < kInputs; ++i) inputs[i] = i < used ? values[i * kBrainBlock] : 0;
    const float* own = weights;
#pragma unroll 1
    for (uint32_t neuron = 0; neuron < width; ++neuron, own += (used + 1) * kTile) {
      // All loads come first, to be in flight together. They bypass the cache, since each is read
      // once.
      float sum = __ldcs(own);
      float row[kInputs];
#pragma unroll
      for (uint32_t i = 0; i < kInputs; ++i) row[i] = i < used ? __ldcs(own + (i + 1) * kTile) : 0;
#pragma unroll
      for (uint32_t i = 0; i < kInputs; ++i) sum = fmaf(row[i], inputs[i], sum);
      values[neuron * kBrainBlock] = fmaf(scale, logistic(scale * sum), 1 - scale);
    }
  }

  /// By binary search, for a fan-in from `kLeast` to `kMost`.
  template <uint32_t kLeast, uint32_t kMost>
  __device__ void dispatch() const {
    if constexpr (kLeast == kMost || kLeast > kMostExactFanIn) {
      evaluate<kMost>();
    } else {
      constexpr uint32_t kMiddle = kMost > kMostExactFanIn ? kMostExactFanIn : (kLeast + kMost) / 2;
      fan_in <= kMiddle ? dispatch<kLeast, kMiddle>() : dispatch<kMiddle + 1, kMost>();
    }
  }
};

/// A thread for each brain, so that a warp reads a tile's weights a cache line at a time, and each
/// only once.
template <uint32_t kWidth>
__global__ void __launch_bounds__(kBrainBlock, 1)
    think_kernel(const __grid_constant__ BrainView brains, const uint8_t* vacant) {
  __shared__ float columns[kWidth * kBrainBlock];
  const BrainShape& shape = brains.shape;
  const Index slot = thread_index();
  if (slot >= brains.slots || vacant[slot] != 0) return;

  float* values = columns + threadIdx.x;
  const auto load = [&](Planes<float> planes, uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < count; ++i) values[(first + i) * kBrainBlock] = planes[i][slot];
  };
  load(brains.senses, 0, shape.senses);
  load(brains.memory, shape.senses, shape.memory);
  const float* weights = brains.genomes[slot].first;
  for (uint32_t layer = 0; layer < shape.layers; ++layer) {
    const uint32_t fan_in = shape.widths[layer];
    const uint32_t width = shape.widths[layer + 1];
    const bool sigmoid = layer + 1 == shape.layers && shape.output == Activation::kSigmoid;
    BrainLayer{weights, values, fan_in, width, sigmoid ? 1.0F : 2.0F}.dispatch<1, kWidth>();
    weights += (fan_in + 1) * width * TiledWeights::kTile;
  }
#pragma unroll 1
  for (uint32_t i = 0; i < shape.widths[shape.layers]; ++i) {
    brains.output(i)[slot] = values[i * kBrainBlock];
  }
}

/// Merged as by Chan, Golub and LeVeque, which loses no digits to a large mean.
template <class Number>
struct Variance {
  Number count = 0;
  Number mean = 0;
  Number squares = 0;

  BIOTOPE_HD void merge(const Variance& other) {
    if (other.count == 0) return;
    const Number gap = other.mean - mean;
    const Number share = other.count / (count + other.count);
    squares += other.squares + gap * gap * count * share;
    mean += gap * share;
    count += other.count;
  }
};

constexpr Index kVarianceChunk = 1 << 16;

/// A block for each weight and chunk of slots.
__global__ void __launch_bounds__(kBlock)
    weight_variance_kernel(TiledWeights genomes, const uint8_t* vacant, Index slots,
                           Variance<float>* parts) {
  const uint32_t weight = blockIdx.x % genomes.weights;
  const Index first = blockIdx.x / genomes.weights * kVarianceChunk;
  Variance<float> variance;
  for (Index slot = first + threadIdx.x; slot < min(first + kVarianceChunk, slots);
       slot += kBlock) {
    if (vacant[slot] == 0) variance.merge({1, genomes[slot][weight], 0});
  }
  merge_across_block(variance);
  if (threadIdx.x == 0) parts[blockIdx.x] = variance;
}

}  // namespace

void think(CudaBackend& backend, const BrainView& brains, const uint8_t* vacant) {
  const uint32_t widest = brains.shape.widest();
  const auto kernel = widest <= 16   ? think_kernel<16>
                      : widest <= 32 ? think_kernel<32>
                                     : think_kernel<BrainShape::kMostWidth>;
  backend.launch("think", kernel, brains.slots, kBrainBlock, brains, vacant);
}

double genetic_diversity(CudaBackend& backend, Totals& /*totals*/, const BrainView& brains,
                         const uint8_t* vacant) {
  const uint32_t weights = brains.shape.weights;
  const Index blocks = weights * divide_up(brains.slots, kVarianceChunk);
  std::vector<Variance<float>> parts(blocks);
  const size_t bytes = blocks * sizeof parts[0];
  auto* on_device = reinterpret_cast<Variance<float>*>(backend.scratch(bytes));
  backend.launch("measure", weight_variance_kernel, blocks * kBlock, kBlock, brains.genomes, vacant,
                 brains.slots, on_device);
  backend.download(parts.data(), on_device, bytes);
  double spread = 0;
  for (uint32_t weight = 0; weight < weights; ++weight) {
    Variance<double> whole;
    for (Index part = weight; part < blocks; part += weights) {
      whole.merge({parts[part].count, parts[part].mean, parts[part].squares});
    }
    spread += std::sqrt(whole.squares / max(whole.count, 1.0));
  }
  return spread / weights;
}

}  // namespace biotope
