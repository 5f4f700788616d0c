// REINFORCE within one life. The policy is a Gaussian around the brain's outputs, and
//
//   weight += rate * (reward - baseline) * trace
//   trace   = decay * trace + d log p(action) / d weight
//
// so that each reward is credited to the actions before it (Baxter and Bartlett's online form).
#pragma once

#include "sim/foragers/bodies.hpp"
#include "sim/foragers/streams.hpp"

namespace biotope::foragers {

/// For a brain of tanh neurons, calls `visit(weight, slope)` with the slope along each weight of
/// the sum over outputs of pull(output) * output. `visit` may change the weight that it is given.
/// `neurons` has room for each neuron's value, which gives way to the slope along its sum.
template <class Input, class Pull, class Visit>
BIOTOPE_HD void backpropagate(const BrainShape& shape, Genome genome, Genome neurons,
                              const Input& input, const Pull& pull, const Visit& visit) {
  for (uint32_t i = 0; i < shape.widths[0]; ++i) neurons[i] = input(i);
  uint32_t weight = 0;
  uint32_t first = 0;  // Of the layer in hand.
  for (uint32_t layer = 0; layer < shape.layers; first += shape.widths[layer++]) {
    const uint32_t fan_in = shape.widths[layer];
    for (uint32_t neuron = 0; neuron < shape.widths[layer + 1]; ++neuron) {
      float sum = genome[weight++];
      for (uint32_t from = 0; from < fan_in; ++from) {
        sum = genome[weight++] * neurons[first + from] + sum;
      }
      neurons[first + fan_in + neuron] = 1 - 2 / (1 + expf(2 * sum));
    }
  }
  const auto turn_to_slope = [](float& value, float pulled) {
    value = pulled * (1 - value * value);
  };
  for (uint32_t i = 0; i < shape.widths[shape.layers]; ++i)
    turn_to_slope(neurons[first + i], pull(i));
  for (uint32_t layer = shape.layers; layer-- > 0;) {
    const uint32_t fan_in = shape.widths[layer];
    const uint32_t width = shape.widths[layer + 1];
    const uint32_t above = first;
    first -= fan_in;
    weight -= (fan_in + 1) * width;
    for (uint32_t from = 0; from < fan_in; ++from) {
      const float value = neurons[first + from];
      float pulled = 0;
      for (uint32_t neuron = width; neuron-- > 0;) {
        const uint32_t synapse = weight + neuron * (fan_in + 1) + 1 + from;
        const float slope = neurons[above + neuron];
        pulled += slope * genome[synapse];
        visit(synapse, slope * value);
      }
      turn_to_slope(neurons[first + from], pulled);
    }
    for (uint32_t neuron = 0; neuron < width; ++neuron) {
      visit(weight + neuron * (fan_in + 1), neurons[above + neuron]);
    }
  }
}

/// A standard normal value for each action.
struct ActionNoise {
  Vec2 first;
  Vec2 second;

  BIOTOPE_HD float operator()(uint32_t action) const {
    const Vec2 pair = action < 2 ? first : second;
    return action % 2 == 0 ? pair.x : pair.y;
  }
};

/// Runs after `think`: draws the action, and learns from the reward for the earlier ones.
struct Learn {
  static constexpr Index kGrain = 64;
  static constexpr uint32_t kMostNeurons = (BrainShape::kMostLayers + 1) * BrainShape::kMostWidth;
  static constexpr float kLargestWeight = 100;

  PopulationView population;
  Bodies bodies;
  BrainView brains;
  TiledWeights traces;
  LearningSettings learning;
  uint64_t seed;
  const uint64_t* step;

  /// On a CPU. A GPU's stack is in its slowest memory, so its back end supplies `learn(backend,
  /// rule)`.
  void operator()(Index slot) const {
    float neurons[kMostNeurons];
    (*this)(slot, {neurons, 1});
  }

  BIOTOPE_HD void operator()(Index slot, Genome neurons) const {
    if (!population.alive(slot)) return;
    const ActionNoise noise = draw_noise(slot);
    const float advantage = bodies.wellbeing(slot) - bodies.baseline[slot];
    bodies.baseline[slot] += learning.baseline_rate * advantage;

    const Genome genome = brains.genomes[slot];
    const Genome trace = traces[slot];
    backpropagate(
        brains.shape, genome, neurons, [&](uint32_t i) { return brains.senses[i][slot]; },
        [&](uint32_t i) { return noise(i) / learning.exploration; },
        [&](uint32_t weight, float slope) {
          const float learned = genome[weight] + learning.rate * advantage * trace[weight];
          genome[weight] = clamped(learned, -kLargestWeight, kLargestWeight);
          trace[weight] = learning.trace_decay * trace[weight] + slope;
        });
    explore(slot, noise);
  }

  [[nodiscard]] BIOTOPE_HD ActionNoise draw_noise(Index slot) const {
    Random random(seed, *step, population.id[slot], kExplorationStream);
    const Vec2 first = random.normal_pair();
    return {first, brains.shape.actions > 2 ? random.normal_pair() : Vec2{}};
  }

  BIOTOPE_HD void explore(Index slot, const ActionNoise& noise) const {
    for (uint32_t i = 0; i < brains.shape.actions; ++i) {
      float& action = brains.actions[i][slot];
      action = clamped(action + learning.exploration * noise(i), -1.0F, 1.0F);
    }
  }
};

/// Draws the action that `Learn` would, and learns nothing.
struct Explore {
  Learn learner;

  BIOTOPE_HD void operator()(Index slot) const {
    if (learner.population.alive(slot)) learner.explore(slot, learner.draw_noise(slot));
  }
};

void learn(CpuBackend& backend, const Learn& rule);
void learn(CudaBackend& backend, const Learn& rule);

}  // namespace biotope::foragers
