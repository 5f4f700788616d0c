#pragma once

#include <optional>
#include <string>

#include "biotope/error.hpp"
#include "sim/agents/descent.hpp"
#include "sim/engine/registry.hpp"
#include "sim/engine/world.hpp"
#include "sim/machines/metrics.hpp"
#include "sim/machines/picture.hpp"

namespace biotope::machines {

template <class Backend>
class Machines final : public World, public Descent {
 public:
  Machines(Backend& backend, const Snapshot& start)
      : World(backend, checked_values(start)), backend_(backend), state_(backend, start) {}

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

 private:
  void take_steps(uint64_t steps) override {
    for (uint64_t now = step(), last = now + steps; now < last;) {
      const uint64_t time_out = (state_.finished + uint64_t{1}) * state_.settings.trial_steps;
      const uint64_t until = min(time_out, last);
      state_.run(backend_, state_.trials, state_.count(), state_.course,
                 static_cast<uint32_t>(until - now));
      now = until;
      // Before breeding, which would hide it.
      if (totals_(backend_, state_.count(), CountBroken{state_.trials}).of[0] > 0) {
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

    backend_.for_each("breed", state_.count(), SetAside{state_.trials, parents_in(state_.parents)});
    backend_.for_each("breed", state_.count(), breed());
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

  Backend& backend_;
  State state_;
  Totals totals_{backend_};
  Picture<Backend> picture_{backend_, state_};
};

}  // namespace biotope::machines
