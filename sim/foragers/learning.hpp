// REINFORCE within one life. The policy is a Gaussian around the brain's outputs, and
//
//   weight += rate * (reward - baseline) * trace
//   trace   = decay * trace + d log p(action) / d weight
//
// so that each reward is credited to the actions before it (Baxter and Bartlett's online form).
#pragma once

#include "sim/foragers/bodies.hpp"

namespace biotope::foragers {

/// For a brain of tanh neurons, calls `visit(weight, slope)` with the slope along each weight of
/// the sum over outputs of pull(output) * output. `visit` may change the weight that it is given.
template <class Input, class Pull, class Visit>
BIOTOPE_HD void backpropagate(const BrainShape& shape, Genome genome, const Input& input,
                              const Pull& pull, const Visit& visit) {
  float values[BrainShape::kMostLayers + 1][BrainShape::kMostWidth];
  float pulls[2][BrainShape::kMostWidth];
  for (uint32_t i = 0; i < shape.widths[0]; ++i) values[0][i] = input(i);
  uint32_t weight = 0;
  for (uint32_t layer = 0; layer < shape.layers; ++layer) {
    for (uint32_t neuron = 0; neuron < shape.widths[layer + 1]; ++neuron) {
      float sum = genome[weight++];
      for (uint32_t from = 0; from < shape.widths[layer]; ++from) {
        sum = mul_add(genome[weight++], values[layer][from], sum);
      }
      values[layer + 1][neuron] = 1 - 2 / (1 + expf(2 * sum));
    }
  }
  for (uint32_t i = 0; i < shape.widths[shape.layers]; ++i) pulls[shape.layers % 2][i] = pull(i);
  for (uint32_t layer = shape.layers; layer-- > 0;) {
    float* below = pulls[layer % 2];
    for (uint32_t from = 0; from < shape.widths[layer]; ++from) below[from] = 0;
    for (uint32_t neuron = shape.widths[layer + 1]; neuron-- > 0;) {
      const float value = values[layer + 1][neuron];
      const float slope = pulls[(layer + 1) % 2][neuron] * (1 - value * value);
      for (uint32_t from = shape.widths[layer]; from-- > 0;) {
        below[from] += slope * genome[--weight];
        visit(weight, slope * values[layer][from]);
      }
      visit(--weight, slope);
    }
  }
}

/// Runs after `think`: draws the action, and learns from the reward for the earlier ones.
struct Learn {
  static constexpr Index kGrain = 64;
  static constexpr uint32_t kMostActions = 4;
  static constexpr float kLargestWeight = 100;

  PopulationView population;
  Bodies bodies;
  BrainView brains;
  TiledWeights traces;
  Schooling learning;
  uint64_t seed;
  const uint64_t* step;

  BIOTOPE_HD void operator()(Index slot) const {
    if (!population.alive(slot)) return;
    Random random(seed, *step, population.id[slot], Purpose::kExploration);
    float noise[kMostActions];
    for (uint32_t i = 0; i < brains.shape.actions; i += 2) {
      const Vec2 pair = random.normal_pair();
      noise[i] = pair.x;
      noise[i + 1] = pair.y;
    }
    const float advantage = bodies.wellbeing(slot) - bodies.baseline[slot];
    bodies.baseline[slot] += learning.baseline_rate * advantage;

    const Genome genome = brains.genomes[slot];
    const Genome trace = traces[slot];
    backpropagate(
        brains.shape, genome, [&](uint32_t i) { return brains.senses[i][slot]; },
        [&](uint32_t i) { return noise[i] / learning.exploration; },
        [&](uint32_t weight, float slope) {
          const float learned = genome[weight] + learning.rate * advantage * trace[weight];
          genome[weight] = clamped(learned, -kLargestWeight, kLargestWeight);
          trace[weight] = learning.trace_decay * trace[weight] + slope;
        });
    for (uint32_t i = 0; i < brains.shape.actions; ++i) {
      float& action = brains.actions[i][slot];
      action = clamped(action + learning.exploration * noise[i], -1.0F, 1.0F);
    }
  }
};

}  // namespace biotope::foragers
