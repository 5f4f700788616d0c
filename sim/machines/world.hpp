#pragma once

#include "sim/engine/registry.hpp"
#include "sim/machines/control.hpp"
#include "sim/machines/jointed/world.hpp"
#include "sim/machines/metrics.hpp"
#include "sim/machines/picture.hpp"
#include "sim/machines/trial_world.hpp"

namespace biotope::machines {

template <class Backend>
class Machines final : public TrialWorld<Backend> {
  using Base = TrialWorld<Backend>;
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

  [[nodiscard]] std::vector<AgentGroup> agent_groups() const override { return {agent_group()}; }

 private:
  void fill_brain_actions(size_t /*group*/, Control& control) override {
    const Planes<float> to = control.view.brain_action;
    backend_.copy(to.data, commands().data, kNodes * to.stride * sizeof(float));
  }

  [[nodiscard]] const Table& table_of(size_t /*group*/) const override { return state_.table; }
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
    this->fill(control, status(), senses(), state_.settings.rewards, this->has_timed_out(control));
  }

  /// A blind machine's wheels do what their biases say, so commands take the place of those.
  void run_driven_step() override {
    this->override_actions(0, status(), commands());
    Drive rule{state_.trials, state_.settings.physics, state_.course, true, 1};
    rule.trials.genomes.bias = commands();
    drive(backend_, state_.count(), rule);
  }

  [[nodiscard]] uint32_t trial_steps() const override { return state_.settings.trial_steps; }

  void run_trials(uint32_t steps) override {
    state_.run(backend_, state_.trials, state_.count(), state_.course, steps);
  }

  bool is_broken() override {
    return totals_(backend_, state_.count(), CountBroken{state_.trials}).of[0] > 0;
  }

  void next_generation() override {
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

/// As `RegisterWorld`, for a world that has a class for each kind of body.
template <class Backend>
struct RegisterMachines {
  RegisterMachines() { register_world(kWorldType, Backend::kName, build); }

  static std::unique_ptr<World> build(Device& device, const Snapshot& start) {
    return read_settings<Settings>(start.scene).body == Body::kJointed
               ? RegisterWorld<jointed::JointedMachines, Backend>::build(device, start)
               : RegisterWorld<Machines, Backend>::build(device, start);
  }
};

}  // namespace biotope::machines
