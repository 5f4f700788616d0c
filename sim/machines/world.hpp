#pragma once

#include <optional>
#include <string>

#include "biotope/error.hpp"
#include "sim/agents/controllable.hpp"
#include "sim/agents/descent.hpp"
#include "sim/engine/registry.hpp"
#include "sim/machines/control.hpp"
#include "sim/machines/metrics.hpp"
#include "sim/machines/picture.hpp"

namespace biotope::machines {

template <class Backend>
class Machines final : public ControllableWorld<Backend>, public Descent {
  using Base = ControllableWorld<Backend>;
  using Base::backend_;
  using Base::scene;
  using Base::step;

 public:
  Machines(Backend& backend, const Snapshot& start)
      : Base(backend, checked_values(start)), state_(backend, start) {
    state_.group_by_plan(backend_);
  }

  Metrics measure() override { return machines::measure(backend_, state_, totals_); }
  Display display() override { return Layout(state_.settings).display(); }

  std::vector<Rows> shown_tables() override { return picture_.tables(); }
  void draw(Canvas& canvas) override { picture_.draw(canvas, step()); }
  Inspection inspect(const Table& table, Index row) override {
    return picture_.inspect(table, row);
  }

  void list_columns(std::vector<LiveColumn>& columns) override {
    state_.table.list(state_.count(), columns);
    state_.champions.list(state_.finished, columns);
  }

  [[nodiscard]] uint64_t steps_to_turnover() const override {
    return state_.settings.trial_steps - step() % state_.settings.trial_steps;
  }

  /// The elite live on, and all the others make way for children.
  std::vector<Transfer> last_transfers() override {
    if (step() % state_.settings.trial_steps != 0) return {};
    const std::vector<Index> order = state_.order.download();
    const Breed bred = breed();
    std::vector<Transfer> transfers(state_.count());
    for (Index row = 0; row < state_.count(); ++row) {
      transfers[row] = {order[bred.rank_of_parent(row)], row, !bred.is_elite(row)};
    }
    return transfers;
  }

  std::vector<uint8_t> occupants() override { return std::vector<uint8_t>(state_.count(), 1); }
  [[nodiscard]] std::vector<std::string> species_names() const override { return {"machines"}; }

  [[nodiscard]] std::vector<AgentGroup> agent_groups() const override { return {agent_group()}; }

  void ask_brains(size_t group) override {
    const Planes<float> to = this->observe(group).view.brain_action;
    backend_.copy(to.data, commands().data, kNodes * to.stride * sizeof(float));
  }

 private:
  [[nodiscard]] Index slots_of(size_t /*group*/) const override { return state_.count(); }
  [[nodiscard]] Planes<float> senses() const { return {signals_.data(), state_.table.stride()}; }
  [[nodiscard]] Planes<float> commands() const { return {senses()[kNodes], state_.table.stride()}; }

  [[nodiscard]] TrialStatus status() const {
    return {state_.trials, state_.course, uint64_t{state_.finished} * state_.count()};
  }

  void sense() override {
    signals_.reserve(state_.table.stride() * 2 * kNodes);
    backend_.for_each(
        "sense", state_.count(),
        SenseAndCommand{state_.trials, state_.course, state_.settings.blind, senses(), commands()});
  }

  void report(size_t /*group*/, const Control& control) override {
    const bool timed_out = control.observed_step / state_.settings.trial_steps < state_.finished;
    this->fill(control, status(), senses(), state_.settings.rewards, timed_out);
  }

  /// A blind machine's wheels do what their biases say, so commands take the place of those.
  void take_driven_step(bool sensed) {
    if (!sensed) sense();
    this->override_actions(0, status(), commands());
    Drive rule{state_.trials, state_.settings.physics, state_.course, true, 1};
    rule.trials.genomes.bias = commands();
    drive(backend_, state_.count(), rule);
  }

  void take_steps(uint64_t steps) override {
    const bool driven = this->is_driven();
    for (uint64_t now = step(), last = now + steps; now < last;) {
      const uint64_t time_out = (state_.finished + uint64_t{1}) * state_.settings.trial_steps;
      const uint64_t until = driven ? now + 1 : std::min(time_out, last);
      if (driven) {
        take_driven_step(now == step() && this->has_sensed());
      } else {
        state_.run(backend_, state_.trials, state_.count(), state_.course,
                   static_cast<uint32_t>(until - now));
      }
      now = until;
      // Before breeding, which would hide it. A driven step is spared the wait for the answer.
      const bool checks = !driven || now == time_out;
      if (checks && totals_(backend_, state_.count(), CountBroken{state_.trials}).of[0] > 0) {
        throw RunError("a machine's motion is no longer finite by step " + std::to_string(now) +
                       "; try more substeps or less torque");
      }
      if (now == time_out) next_generation();
    }
  }

  void next_generation() {
    state_.rank(backend_);
    if (state_.finished == state_.champions.capacity()) {
      state_.champions = Table(backend_, state_.champions.download(), 2 * state_.finished);
    }
    backend_.reduce("rank", state_.count(), Tally{state_.trials}, state_.tally.data());
    backend_.for_each(
        "rank", 1,
        RecordChampion{state_.trials, state_.count(), state_.order.data(), state_.tally.data(),
                       champions_in(state_.champions), state_.finished, state_.course_number});
    ++state_.finished;
    state_.course_number = state_.settings.course_number(scene().seed, state_.finished);
    state_.course = state_.settings.lay_out(state_.course_number);
    backend_.forget_replays();  // They hold the old course.

    backend_.for_each("breed", state_.count(), SetAside{state_.trials, parents_in(state_.parents)});
    backend_.for_each("breed", state_.count(), breed());
    state_.group_by_plan(backend_);
  }

  [[nodiscard]] Breed breed() const {
    return {parents_in(state_.parents),
            state_.count(),
            state_.order.data(),
            state_.settings.breeding,
            scene().seed,
            state_.finished,
            state_.trials,
            state_.course};
  }

  std::deque<TableData> save() override {
    return {state_.table.download(), state_.champions.download(0, state_.finished),
            course_table(state_.course_number)};
  }

  void reread_scene() override {
    state_.settings = read_settings<Settings>(scene());
    picture_.forget_replay();
  }

  State state_;
  Totals totals_{backend_};
  Buffer<float> signals_{backend_};  ///< Senses and then commands, once they are observed.
  Picture<Backend> picture_{backend_, state_};
};

}  // namespace biotope::machines
