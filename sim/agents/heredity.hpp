// Where a brain's weights come from: chance, one parent or two.
#pragma once

#include "sim/agents/brains.hpp"
#include "sim/engine/random.hpp"
#include "sim/engine/reduction.hpp"

namespace biotope {

/// Each value has this `chance` of gaining uniform noise within plus or minus `size`.
struct Mutation {
  float size = 0;
  float chance = 1;

  BIOTOPE_HD float operator()(float value, Random& random) const {
    if (chance < 1 && random.uniform() >= chance) return value;
    return value + noise(random.uniform());
  }

  [[nodiscard]] BIOTOPE_HD float noise(float fraction) const { return 2 * size * fraction - size; }
};

/// Weights uniform within plus or minus 1 / sqrt(fan-in), and biases of zero.
BIOTOPE_HD void randomise(const BrainShape& shape, Genome genome, Random& random) {
  uint32_t weight = 0;
  for (uint32_t layer = 0; layer < shape.layers; ++layer) {
    const float range = 1 / sqrtf(static_cast<float>(shape.widths[layer]));
    for (uint32_t neuron = 0; neuron < shape.widths[layer + 1]; ++neuron) {
      genome[weight++] = 0;
      for (uint32_t from = 0; from < shape.widths[layer]; ++from) {
        genome[weight++] = random.uniform(-range, range);
      }
    }
  }
}

/// Weights and biases uniform within plus or minus `range`.
BIOTOPE_HD void randomise(const BrainShape& shape, Genome genome, float range, Random& random) {
  for (uint32_t weight = 0; weight < shape.weights; ++weight) {
    genome[weight] = random.uniform(-range, range);
  }
}

/// Reads a few weights before it writes any. For all that a compiler knows the genomes overlap, so
/// a GPU would otherwise wait for memory once for every weight.
BIOTOPE_HD void copy_mutated(Genome child, Genome parent, uint32_t first, uint32_t end,
                             Mutation mutation, Random& random) {
  constexpr uint32_t kAtOnce = 8;
  for (; first < end; first += kAtOnce) {
    float read[kAtOnce];
    BIOTOPE_UNROLL
    for (uint32_t i = 0; i < kAtOnce; ++i) read[i] = parent[min(first + i, end - 1)];
    for (uint32_t weight = first; weight < min(first + kAtOnce, end); ++weight) {
      child[weight] = mutation(read[0], random);
      // Shifting, rather than indexing, keeps them in registers.
      BIOTOPE_UNROLL
      for (uint32_t i = 1; i < kAtOnce; ++i) read[i - 1] = read[i];
    }
  }
}

/// `Draws` is `Random`, or a stream that the lanes of a warp share.
template <class Draws>
BIOTOPE_HD void inherit(const BrainShape& shape, Genome child, Genome parent, Mutation mutation,
                        Draws& random) {
  copy_mutated(child, parent, 0, shape.weights, mutation, random);
}

/// Each neuron comes whole from one parent or the other, so that what it detects survives.
template <class Draws>
BIOTOPE_HD void cross(const BrainShape& shape, Genome child, Genome mother, Genome father,
                      Mutation mutation, Draws& random) {
  uint32_t weight = 0;
  for (uint32_t layer = 0; layer < shape.layers; ++layer) {
    for (uint32_t neuron = 0; neuron < shape.widths[layer + 1]; ++neuron) {
      const Genome parent = random.below(2) == 0 ? mother : father;
      const uint32_t end = weight + shape.widths[layer] + 1;
      copy_mutated(child, parent, weight, end, mutation, random);
      weight = end;
    }
  }
}

/// A newborn's brain, which is yet to be copied from one parent or two. With none, it is ready.
struct Inheritance {
  Index child;
  Index parent;
  Index mate;
  Mutation mutation;
  Random random;

  template <class Draws>
  BIOTOPE_HD void apply(const BrainView& brains, Draws draws) const {
    const TiledWeights& genomes = brains.genomes;
    if (mate != kNoIndex) {
      cross(brains.shape, genomes[child], genomes[parent], genomes[mate], mutation, draws);
    } else if (parent != kNoIndex) {
      inherit(brains.shape, genomes[child], genomes[parent], mutation, draws);
    }
  }
};

/// The number of the living, then the sum and the sum of squares of each of a group of weights.
struct WeightMoments {
  static constexpr uint32_t kGroup = 11;

  TiledWeights genomes;
  const uint8_t* vacant;
  uint32_t first;

  BIOTOPE_HD Sums<double, 1 + 2 * kGroup> operator()(Index slot) const {
    Sums<double, 1 + 2 * kGroup> sums;
    if (vacant[slot] != 0) return sums;
    sums.of[0] = 1;
    BIOTOPE_UNROLL
    for (uint32_t i = 0; i < kGroup; ++i) {
      const double weight = first + i < genomes.weights ? genomes[slot][first + i] : 0.0F;
      sums.of[1 + 2 * i] = weight;
      sums.of[2 + 2 * i] = weight * weight;
    }
    return sums;
  }
};

/// The standard deviation of a weight among the living, averaged over the weights.
template <class Backend>
double genetic_diversity(Backend& backend, Totals& totals, const BrainView& brains,
                         const uint8_t* vacant) {
  double spread = 0;
  for (uint32_t first = 0; first < brains.shape.weights; first += WeightMoments::kGroup) {
    const auto sums = totals(backend, brains.slots, WeightMoments{brains.genomes, vacant, first});
    const double living = max(sums.of[0], 1.0);
    for (uint32_t i = 0; i < WeightMoments::kGroup; ++i) {
      const double mean = sums.of[1 + 2 * i] / living;
      spread += std::sqrt(max(sums.of[2 + 2 * i] / living - mean * mean, 0.0));
    }
  }
  return spread / brains.shape.weights;
}

/// In one launch and in float32, since most GPUs are slow at float64.
double genetic_diversity(CudaBackend& backend, Totals& totals, const BrainView& brains,
                         const uint8_t* vacant);

}  // namespace biotope
