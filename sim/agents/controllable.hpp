// Worlds whose agents can be driven from outside. Their step is `sense` and then a response, and
// observing runs the first half early: sensing changes no state, so it is still the ordinary step.
#pragma once

#include <map>

#include "sim/agents/brains.hpp"
#include "sim/agents/control.hpp"
#include "sim/agents/records.hpp"
#include "sim/engine/passes.hpp"
#include "sim/engine/registry.hpp"
#include "sim/engine/step_counter.hpp"
#include "sim/engine/world.hpp"

namespace biotope {

/// Groups are numbered as in `agent_groups`.
class Controllable {
 public:
  Controllable() = default;
  Controllable(const Controllable&) = delete;
  Controllable& operator=(const Controllable&) = delete;
  virtual ~Controllable() = default;

  [[nodiscard]] virtual std::vector<AgentGroup> agent_groups() const = 0;

  /// Brings the group's table up to date, but for its brains' actions.
  virtual Control& observe(size_t group) = 0;
  virtual void ask_brains(size_t group) = 0;

  /// The actions hold until `release`.
  virtual void act(size_t group, const GivenActions& given) = 0;
  virtual void release() = 0;
};

template <class Backend>
class ControllableWorld : public World, public Controllable {
 public:
  ControllableWorld(Backend& backend, const Snapshot& start)
      : World(backend, start), backend_(backend) {}

  Control& observe(size_t group) final {
    if (!controls_.contains(group)) {
      controls_.try_emplace(group, backend_, agent_groups()[group], table_of(group).capacity());
      backend_.forget_replays();  // Steps now have one more kernel.
    }
    sense_early();
    Control& control = controls_.at(group);
    if (control.observed_version != version()) report(group, control);
    control.observed_version = version();
    control.observed_step = step();
    return control;
  }

  void ask_brains(size_t group) final { fill_brain_actions(group, observe(group)); }

  /// Through tables of their own, so that a learner outside sees no observation that it did not
  /// make.
  std::vector<TableData> agent_records() final {
    std::vector<TableData> records;
    for (const AgentGroup& agents : agent_groups()) {
      const size_t group = records.size();
      const Table& table = table_of(group);
      Control& control =
          recorded_.try_emplace(group, backend_, agents, table.capacity()).first->second;
      sense_early();
      report(group, control);
      fill_brain_actions(group, control);
      records.push_back(record_agents(world_type(scene().world), agents, table.download(),
                                      control.table.download()));
    }
    return records;
  }

  void act(size_t group, const GivenActions& given) final {
    const Control& control = observe(group);
    clear(control);
    backend_.for_each(
        "control", given.rows,
        TakeActions{given, control.view, control.group.least_action, control.group.most_action});
    driven_ = true;
  }

  void release() final {
    if (!std::exchange(driven_, false)) return;
    for (const auto& entry : controls_) clear(entry.second);
  }

 protected:
  [[nodiscard]] virtual const Table& table_of(size_t group) const = 0;

  /// Fills in what the brains would do with what they have just sensed, and changes nothing else.
  virtual void fill_brain_actions(size_t group, Control& control) = 0;

  /// Queues the first half of a step, which may be replayed.
  virtual void sense() = 0;

  /// See `StepCounter::replay`.
  virtual void upkeep() {}

  /// Calls `fill` with the group's own rule and senses.
  virtual void report(size_t group, const Control& control) = 0;

  template <class Status>
  void fill(const Control& control, const Status& status, Planes<float> senses,
            const RewardWeights& weights, bool timed_out = false) {
    const auto steps = static_cast<float>(step() - control.observed_step);
    const Index slots = control.table.capacity();
    backend_.for_each("control", slots,
                      Reward<Status>{status, control.view, weights, steps, timed_out});
    for_each_in_planes(backend_, "control", slots, control.view.senses,
                       CopySenses{control.view, senses});
  }

  /// Brains that leave their outputs in the group's table, and so change nothing.
  BrainView without_effect(BrainView brains, Control& control) {
    const size_t cells = brains.shape.memory * brains.memory.stride;
    backend_.copy(control.memory.reserve(cells), brains.memory.data, cells * sizeof(float));
    brains.memory.data = control.memory.data();
    brains.actions = control.view.brain_action;
    return brains;
  }

  /// Call once the brains have decided.
  template <class Status>
  void override_actions(size_t group, const Status& status, Planes<float> actions) {
    const auto found = controls_.find(group);
    if (found == controls_.end()) return;
    for_each_in_planes(backend_, "control", found->second.table.capacity(),
                       found->second.view.actions,
                       OverrideActions<Status>{status, found->second.view, actions});
  }

  template <class Respond>
  void sense_and_respond(const StepCounter& counter, uint64_t steps, const Respond& respond) {
    if (has_sensed()) {
      backend_.replay(this, kResponse, [&] {
        respond();
        upkeep();
      });
      --steps;
    }
    const auto whole_step = [&] {
      sense();
      respond();
    };
    counter.replay(steps, whole_step, [this] { upkeep(); });
  }

  [[nodiscard]] bool has_sensed() const { return sensed_version_ == version(); }
  [[nodiscard]] bool is_driven() const { return driven_; }

  Backend& backend_;  // NOLINT(*-non-private-member-variables-in-classes)

 private:
  enum Half : uint8_t { kSensing, kResponse };

  void sense_early() {
    if (!has_sensed()) backend_.replay(this, kSensing, [this] { sense(); });
    sensed_version_ = version();
  }

  void clear(const Control& control) {
    backend_.fill(control.view.controlled, 0, control.table.capacity());
  }

  std::map<size_t, Control> controls_;
  std::map<size_t, Control> recorded_;
  uint64_t sensed_version_ = ~uint64_t{0};
  bool driven_ = false;
};

}  // namespace biotope
