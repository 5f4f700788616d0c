// What an agent earns, for learners outside Biotope. No rule of any world reads it.
#pragma once

#include <initializer_list>

#include "sim/config/parameters.hpp"

namespace biotope {

struct RewardWeights {
  static constexpr int kMostGains = 2;

  /// A quantity of the world's own, whose increase is rewarded.
  struct Gain {
    const char* key;
    double weight;
    const char* help;
  };

  float gains[kMostGains] = {};
  float step = 0;
  float death = 0;

  static RewardWeights declare(Parameters& parameters, std::initializer_list<Gain> gains);
};

/// The agent in a slot. The id is kNoId if there is none.
struct AgentStatus {
  uint64_t id;
  float gains[RewardWeights::kMostGains];
};

}  // namespace biotope
