#include "sim/agents/rewards.hpp"

namespace biotope {

RewardWeights RewardWeights::declare(Parameters& parameters, std::initializer_list<Gain> gains) {
  const ParameterOptions options{.min = -1e6, .max = 1e6, .live = true};
  RewardWeights weights;
  float* next = weights.gains;
  for (const Gain& gain : gains)
    parameters.bind(*next++, gain.key, gain.weight, gain.help, options);
  parameters.bind(weights.step, "reward.step", 0.0, "An outside learner's reward for a step alive",
                  options);
  parameters.bind(weights.death, "reward.death", -1.0, "The same, for dying", options);
  return weights;
}

}  // namespace biotope
