// The table through which a group of agents is driven from outside, and the rules that fill and
// read it. It is no part of the world's state. A `Status` is a rule from a slot to its AgentStatus.
#pragma once

#include "biotope/agent_group.hpp"
#include "sim/agents/rewards.hpp"
#include "sim/engine/table.hpp"

namespace biotope {

struct ControlView {
  uint32_t senses;
  uint32_t actions;
  uint64_t* id;  ///< As last observed, like the gains.
  Planes<float> gains;
  uint8_t* alive;
  Planes<float> observation;
  Planes<float> final_observation;  ///< The last one of an agent that has just ended.
  float* reward;
  uint8_t* terminated;
  uint8_t* truncated;
  uint8_t* ended;  ///< Either of those.
  Planes<float> brain_action;
  Planes<float> action;
  uint8_t* controlled;
};

struct Control {
  Control(Device& device, AgentGroup of, Index slots);

  AgentGroup group;
  Table table;
  ControlView view;
  Buffer<float> memory;  ///< What brains write to when they are only asked.
  uint64_t observed_version = ~uint64_t{0};
  uint64_t observed_step = 0;
};

template <class Status>
struct Reward {
  Status status;
  ControlView control;
  RewardWeights weights;
  float steps;
  bool timed_out;  ///< Whether those that are gone were stopped, and did not die.

  BIOTOPE_HD void operator()(size_t slot) const {
    const AgentStatus now = status(static_cast<Index>(slot));
    const uint32_t was_alive = control.alive[slot];
    const uint32_t ended = was_alive & (now.id != control.id[slot] ? 1U : 0U);
    const uint32_t died = timed_out ? 0 : ended;
    float earned = weights.step * steps;
    BIOTOPE_UNROLL
    for (int k = 0; k < RewardWeights::kMostGains; ++k) {
      earned += weights.gains[k] * (now.gains[k] - control.gains[k][slot]);
      control.gains[k][slot] = now.gains[k];
    }
    const float if_gone = died != 0 ? weights.death : 0.0F;
    control.reward[slot] = was_alive != ended ? earned : if_gone;
    control.terminated[slot] = static_cast<uint8_t>(died);
    control.truncated[slot] = static_cast<uint8_t>(ended ^ died);
    control.ended[slot] = static_cast<uint8_t>(ended);
    control.id[slot] = now.id;
    control.alive[slot] = now.id != kNoId<uint64_t> ? 1 : 0;
  }
};

struct CopySenses {
  ControlView seen;
  Planes<float> senses;

  BIOTOPE_HD void operator()(size_t slot, uint32_t k) const {
    const float last = seen.observation[k][slot];
    const float kept = seen.final_observation[k][slot];
    const float now = senses[k][slot];
    seen.final_observation[k][slot] = seen.ended[slot] != 0 ? last : kept;
    seen.observation[k][slot] = seen.alive[slot] != 0 ? now : 0;
  }
};

/// A caller's arrays, in the device's memory. Strides are in elements.
struct GivenActions {
  Index rows;
  const float* values;
  int64_t row_stride;
  int64_t value_stride;
  const uint8_t* controlled;  ///< Null for all.
  int64_t controlled_stride;
};

struct TakeActions {
  GivenActions given;
  ControlView control;
  float least;
  float most;

  BIOTOPE_HD void operator()(Index slot) const {
    const int64_t row = slot;
    control.controlled[slot] =
        given.controlled == nullptr || given.controlled[row * given.controlled_stride] != 0 ? 1 : 0;
    for (uint32_t k = 0; k < control.actions; ++k) {
      const float value = given.values[row * given.row_stride + k * given.value_stride];
      const bool is_number = fabsf(value) >= 0;
      control.action[k][slot] = is_number ? clamped(value, least, most) : (least + most) / 2;
    }
  }
};

/// Replaces what brains have decided. A newborn does not take over its slot's actions.
template <class Status>
struct OverrideActions {
  Status status;
  ControlView control;
  Planes<float> actions;

  BIOTOPE_HD void operator()(size_t slot, uint32_t k) const {
    const uint32_t same = status(static_cast<Index>(slot)).id == control.id[slot] ? 1 : 0;
    const float own = actions[k][slot];
    const float given = control.action[k][slot];
    actions[k][slot] = (control.controlled[slot] & control.alive[slot] & same) != 0 ? given : own;
  }
};

}  // namespace biotope
