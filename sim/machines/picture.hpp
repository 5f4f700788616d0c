#pragma once

#include "sim/machines/layout.hpp"
#include "sim/machines/state.hpp"

namespace biotope::machines {

template <class Backend>
class Picture {
 public:
  Picture(Backend& backend, State& state) : backend_(backend), state_(state) {}

  std::vector<Rows> tables() {
    std::vector<Rows> tables{{&state_.table, state_.count()}, {&state_.champions, state_.finished}};
    if (replaying() && replay_) tables.insert(tables.begin(), {&replay_->table, 1});
    return tables;
  }

  void draw(Canvas& canvas, uint64_t step) {
    TrialView view{state_.trials, state_.course, {}, state_.order.data(), state_.settings.blind};
    Rows rows{&state_.table, state_.count()};
    if (replaying()) {
      catch_up_replay(step);
      view.trials = trials_in(replay_->table);
      view.course = replay_->course;
      view.order = replay_->order.data();
      rows = {&replay_->table, 1};
    } else {
      state_.rank(backend_);
    }
    const Layout layout(state_.settings);
    for (const Windows& windows : {layout.platform, layout.close_ups}) {
      view.windows = windows;
      if (windows.count > 0) paint_windows(backend_, canvas, view, rows);
    }
    canvas.explain({replaying() ? "champion of generation " + std::to_string(replay_->row + 1)
                                : "generation " + std::to_string(state_.finished + 1),
                    {{"food", rgb(kFoodColour)}, {"sensor that sees it", rgb(kSeeingColour)}}});
  }

  Inspection inspect(const Table& table, Index row) {
    if (&table == &state_.champions) return {};
    return inspect_trial(table.download(row, 1),
                         &table == &state_.table ? state_.course : replay_->course,
                         state_.settings.blind);
  }

  void forget_replay() { replay_stale_ = true; }

 private:
  /// A champion's trial, run again beside the world. It is no part of the state.
  struct Replay {
    Table table;
    Buffer<Index> order;
    Index row = 0;
    Course course{};
    uint32_t steps = 0;
  };

  /// Until there is a champion, the leader is shown in its place.
  [[nodiscard]] bool replaying() const {
    return state_.settings.show == Show::kChampion && state_.finished > 0;
  }

  /// The replay keeps time with the trials that are running.
  void catch_up_replay(uint64_t step) {
    const Index row =
        (state_.settings.champion == 0 ? state_.finished
                                       : min(state_.settings.champion, state_.finished)) -
        1;
    const auto steps = static_cast<uint32_t>(step % state_.settings.trial_steps);
    if (!replay_) {
      TableData blank = blank_trials(1);
      blank.name = "replay";
      replay_.emplace(Replay{Table(backend_, blank), Buffer<Index>(backend_, 1)});
      replay_stale_ = true;
    }
    const Trials trials = trials_in(replay_->table);
    if (std::exchange(replay_stale_, false) || replay_->row != row || replay_->steps > steps) {
      const Champions champions = champions_in(state_.champions);
      replay_->row = row;
      replay_->course = state_.settings.lay_out(backend_.read(champions.course + row));
      replay_->steps = 0;
      backend_.for_each("paint", 1, Revive{champions, row, trials, replay_->course});
    }
    state_.run(backend_, trials, 1, replay_->course, steps - std::exchange(replay_->steps, steps));
  }

  Backend& backend_;
  State& state_;
  std::optional<Replay> replay_;
  bool replay_stale_ = false;
};

}  // namespace biotope::machines
