// A machine's senses and commands as columns, for driving it from outside.
#pragma once

#include "biotope/agent_group.hpp"
#include "sim/agents/rewards.hpp"
#include "sim/machines/generation.hpp"

namespace biotope::machines {

inline AgentGroup agent_group() {
  AgentGroup group{"machines", {}, {}};
  for (int node = 0; node < kNodes; ++node) {
    group.senses.push_back("sensor " + std::to_string(node));
    group.actions.push_back("wheel " + std::to_string(node));
  }
  return group;
}

/// A trial is an agent from its start until it falls, or its generation ends.
struct TrialStatus {
  Trials trials;
  Course course;
  uint64_t first_id;

  BIOTOPE_HD AgentStatus operator()(Index row) const {
    return {trials.running[row] > 0 ? first_id + row : kNoId<uint64_t>,
            {trials.meals[row], nearness(trials, course, row)}};
  }
};

/// What `Drive` would see and command in its next step.
struct SenseAndCommand {
  static constexpr Index kGrain = 256;

  Trials trials;
  Course course;
  bool blind;
  Planes<float> senses;
  Planes<float> commands;

  BIOTOPE_HD void operator()(Index row) const {
    float seen[kNodes];
    trials.look(row, course, mass_of<float>(trials.genomes, row), blind, seen);
    BIOTOPE_UNROLL
    for (int node = 0; node < kNodes; ++node) {
      senses[node][row] = seen[node];
      commands[node][row] = command(trials.genomes, row, node, seen);
    }
  }
};

}  // namespace biotope::machines
