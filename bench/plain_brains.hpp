// 5-8-2 brains as a baseline and an oracle for the tuned ones.
#pragma once

#include <array>
#include <vector>

#include "sim/agents/brains.hpp"

namespace biotope::bench {

/// How one would write it first.
struct PlainBrain {
  std::array<float, 5> senses;
  std::array<float, 66> weights;
  std::array<float, 2> actions;

  void think() {
    std::array<float, 8> hidden;
    const float* weight = weights.data();
    const auto neuron = [&](const auto& inputs) {
      float sum = *weight++;
      for (const float input : inputs) sum += *weight++ * input;
      return std::tanh(sum);
    };
    for (float& value : hidden) value = neuron(senses);
    for (float& value : actions) value = neuron(hidden);
  }
};

std::vector<PlainBrain> plain_brains(Index count);
void think_plainly(std::vector<PlainBrain>& brains);
Brains tiled_copy(Device& device, const std::vector<PlainBrain>& plain);

/// The most by which an action differs, in the slots that are not vacant.
float largest_error(Device& device, const Brains& ours, const std::vector<PlainBrain>& plain,
                    const std::vector<uint8_t>& vacant);

}  // namespace biotope::bench
