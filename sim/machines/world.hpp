// The machines world. A back end supplies `drive(backend, count, Drive)`, which runs it on its
// lanes.
#pragma once

#include <optional>
#include <string>

#include "sim/core/descent.hpp"
#include "sim/core/error.hpp"
#include "sim/core/world.hpp"
#include "sim/machines/census.hpp"
#include "sim/machines/kind.hpp"
#include "sim/machines/page.hpp"
#include "sim/machines/tables.hpp"

namespace biotope::machines {

template <class Backend>
class Machines final : public World, public Descent {
 public:
  Machines(Backend& backend, const Snapshot& start)
      : World(backend, checked_values(start)),
        backend_(backend),
        settings_(read_settings<Settings>(start.scene)),
        course_number_(course_number_in(start)),
        course_(settings_.lay_out(course_number_)),
        table_(backend, checked_trials(start, settings_)),
        trials_(trials_in(table_)),
        parents_(backend, blank_parents(0), settings_.count),
        champions_(backend, start.table("champions"), start.table("champions").rows + kFirstRoom),
        finished_(start.table("champions").rows) {
    champions_in(champions_);
  }

  Metrics measure() override {
    plan_counts_.fill_bytes(0);
    backend_.for_each("measure", count(), CountPlans{trials_.genomes, plan_counts_.data()});
    const auto census = totals_(backend_, count(), Census{trials_.genomes, plan_counts_.data()});
    const auto mean = [&](int of) { return static_cast<double>(census.of[of]) / count(); };
    const Champions champions = champions_in(champions_);
    return {{"generation", int64_t{finished_}},
            {"best_meals", int64_t{latest(champions.meals)}},
            {"mean_meals", latest(champions.mean_meals)},
            {"falls", int64_t{latest(champions.falls)}},
            {"mean_wheels", mean(Census::kWheels)},
            {"mean_sensors", mean(Census::kSensors)},
            {"body_diversity", 1 - mean(Census::kAlike) / count()}};
  }

  Display display() override { return Page(settings_).display(); }

  std::vector<Rows> shown_tables() override {
    std::vector<Rows> tables{{&table_, count()}, {&champions_, finished_}};
    if (replaying() && replay_) tables.insert(tables.begin(), {&replay_->table, 1});
    return tables;
  }

  void draw(Canvas& canvas) override {
    Cast cast{trials_, course_, {}, order_.data(), settings_.blind};
    Rows rows{&table_, count()};
    if (replaying()) {
      catch_up_replay();
      cast.trials = trials_in(replay_->table);
      cast.course = replay_->course;
      cast.order = replay_->order.data();
      rows = {&replay_->table, 1};
    } else {
      rank();
    }
    const Page page(settings_);
    for (const Windows& windows : {page.platform, page.close_ups}) {
      cast.windows = windows;
      if (windows.count > 0) paint_windows(backend_, canvas, cast, rows);
    }
    canvas.explain({replaying() ? "champion of generation " + std::to_string(replay_->row + 1)
                                : "generation " + std::to_string(finished_ + 1),
                    {{"food", rgb(kFoodColour)}, {"sensor that sees it", rgb(kSeeingColour)}}});
  }

  Inspection inspect(const Table& table, Index row) override {
    if (&table == &champions_) return {};
    return inspect_trial(table.download(row, 1), &table == &table_ ? course_ : replay_->course,
                         settings_.blind);
  }

  [[nodiscard]] uint64_t steps_to_turnover() const override {
    return settings_.trial_steps - step() % settings_.trial_steps;
  }

  /// The elite live on, and all the others make way for children.
  std::vector<Passage> last_passages() override {
    if (step() % settings_.trial_steps != 0) return {};
    const std::vector<Index> order = order_.download();
    const Breed bred = breed();
    std::vector<Passage> passages(count());
    for (Index row = 0; row < count(); ++row) {
      passages[row] = {order[bred.rank_of_parent(row)], row, !bred.is_elite(row)};
    }
    return passages;
  }

  std::vector<uint8_t> occupants() override { return std::vector<uint8_t>(count(), 1); }
  [[nodiscard]] std::vector<std::string> species_names() const override { return {"machines"}; }

 private:
  static constexpr Index kFirstRoom = 64;

  /// A champion's trial, run again beside the world. It is no part of the state.
  struct Replay {
    Table table;
    Buffer<Index> order;
    Index row = 0;
    Course course{};
    uint32_t steps = 0;
  };

  void take_steps(uint64_t steps) override {
    for (uint64_t now = step(), last = now + steps; now < last;) {
      const uint64_t time_out = (finished_ + uint64_t{1}) * settings_.trial_steps;
      const uint64_t until = lesser(time_out, last);
      run_trials(trials_, count(), course_, static_cast<uint32_t>(until - now));
      now = until;
      // Before breeding, which would hide it.
      if (totals_(backend_, count(), CountBroken{trials_}).of[0] > 0) {
        throw RunError("a machine's motion is no longer finite by step " + std::to_string(now) +
                       "; try more substeps or less torque");
      }
      if (now == time_out) next_generation();
    }
  }

  void run_trials(const Trials& trials, Index rows, const Course& course, uint32_t steps) {
    drive(backend_, rows, Drive{trials, settings_.physics, course, settings_.blind, steps});
  }

  void rank() {
    backend_.for_each("rank", count(), Score{trials_, course_, keys_.data()});
    backend_.sort(keys_.data(), sorted_keys_.data(), order_.data(), count(), Score::kBits);
  }

  void next_generation() {
    rank();
    if (finished_ == champions_.capacity()) {
      champions_ = Table(backend_, champions_.download(), 2 * finished_);
    }
    backend_.reduce("rank", count(), Tally{trials_}, tally_.data());
    backend_.for_each("rank", 1,
                      Crown{trials_, count(), order_.data(), tally_.data(),
                            champions_in(champions_), finished_, course_number_});
    ++finished_;
    course_number_ = settings_.course_number(scene().seed, finished_);
    course_ = settings_.lay_out(course_number_);

    backend_.for_each("breed", count(), SetAside{trials_, parents_in(parents_)});
    backend_.for_each("breed", count(), breed());
  }

  [[nodiscard]] Breed breed() const {
    return {parents_in(parents_), count(),   order_.data(), settings_.breeding,
            scene().seed,         finished_, trials_,       course_};
  }

  /// Until there is a champion, the leader is shown in its place.
  [[nodiscard]] bool replaying() const {
    return settings_.show == Show::kChampion && finished_ > 0;
  }

  /// The replay keeps time with the trials that are running.
  void catch_up_replay() {
    const Index row =
        (settings_.champion == 0 ? finished_ : lesser(settings_.champion, finished_)) - 1;
    const auto steps = static_cast<uint32_t>(step() % settings_.trial_steps);
    if (!replay_) {
      TableData blank = blank_trials(1);
      blank.name = "replay";
      replay_.emplace(Replay{Table(backend_, blank), Buffer<Index>(backend_, 1)});
      replay_stale_ = true;
    }
    const Trials trials = trials_in(replay_->table);
    if (std::exchange(replay_stale_, false) || replay_->row != row || replay_->steps > steps) {
      const Champions champions = champions_in(champions_);
      replay_->row = row;
      replay_->course = settings_.lay_out(read(champions.course + row));
      replay_->steps = 0;
      backend_.for_each("paint", 1, Revive{champions, row, trials, replay_->course});
    }
    run_trials(trials, 1, replay_->course, steps - std::exchange(replay_->steps, steps));
  }

  std::deque<TableData> save() override {
    return {table_.download(), champions_.download(0, finished_), course_table(course_number_)};
  }

  void reread_scene() override {
    settings_ = read_settings<Settings>(scene());
    replay_stale_ = true;
  }

  [[nodiscard]] Index count() const { return settings_.count; }

  template <class T>
  T read(const T* on_device) {
    T value;
    backend_.download(&value, on_device, sizeof value);
    return value;
  }

  template <class T>
  T latest(const T* column) {
    return finished_ == 0 ? T{} : read(column + finished_ - 1);
  }

  Backend& backend_;
  Settings settings_;
  uint32_t course_number_;
  Course course_;
  Table table_;
  Trials trials_;
  Table parents_;
  Table champions_;
  Index finished_;  ///< Generations.
  Buffer<uint32_t> keys_{backend_, count()};
  Buffer<uint32_t> sorted_keys_{backend_, count()};
  Buffer<Index> order_{backend_, count()};
  Buffer<Tally::Result> tally_{backend_, 1};
  Buffer<uint32_t> plan_counts_{backend_, kPlans};
  Totals totals_{backend_};
  std::optional<Replay> replay_;
  bool replay_stale_ = false;
};

template <class Backend>
std::unique_ptr<World> Kind::build(Backend& backend, const Snapshot& start) {
  return std::make_unique<Machines<Backend>>(backend, start);
}

}  // namespace biotope::machines
