#pragma once

#include "sim/machines/jointed/picture.hpp"
#include "sim/machines/jointed/tables.hpp"
#include "sim/machines/tables.hpp"
#include "sim/machines/trial_world.hpp"

namespace biotope::machines::jointed {

/// A trial is an agent from its start until it falls, or its generation ends.
struct TrialStatus {
  const float* running;
  const float* distance;
  uint64_t first_id;

  BIOTOPE_HD AgentStatus operator()(Index row) const {
    return {running[row] > 0 ? first_id + row : kNoId<uint64_t>, {distance[row], 0}};
  }
};

template <class Backend>
class JointedMachines final : public TrialWorld<Backend> {
  using Base = TrialWorld<Backend>;
  using Base::backend_;
  using Base::scene;
  using Base::step;

 public:
  JointedMachines(Backend& backend, const Snapshot& start)
      : Base(backend, checked(start)),
        settings_(read_settings<Settings>(start.scene)),
        course_number_(course_number_in(start)),
        finished_(start.table("champions").rows),
        table_(backend, start.table("trials")),
        champions_(backend, start.table("champions"), 2 * finished_ + 1),
        map_(backend, start.table("map")) {
    group_by_parts();
  }

  Metrics measure() override {
    const Tally::Result tally = totals_(backend_, count(), Tally{trials_});
    TableData last =
        finished_ > 0 ? champions_.download(finished_ - 1, 1) : blank<Champions>("", 1);
    const auto champion = view_of<Champions>(last);
    return {{"generation", int64_t{finished_}},
            {"best_distance", double{*champion.distance}},
            {"mean_distance", double{*champion.mean_distance}},
            {"falls", int64_t{*champion.falls}},
            {"mean_wheels", static_cast<double>(tally.of[Tally::kWheels]) / count()},
            {"mean_segments", static_cast<double>(tally.of[Tally::kSegments]) / count()},
            {"body_plans", static_cast<int64_t>(map_.download().rows_by_id().size())}};
  }

  Display display() override { return describe(settings_.show); }
  std::vector<Rows> shown_tables() override {
    return {{&table_, count()}, {&champions_, finished_}, {&map_, kBodyPlans}};
  }

  void draw(Canvas& canvas) override {
    constexpr Index kGhosts = 64;
    const Show show = settings_.show;
    rank();
    exhibits_.fill_bytes(0xFF);
    backend_.for_each("paint", count(), ChooseExhibit{trials_.genomes, exhibits_.data()});
    const Page page{trials_,
                    course(),
                    order_.data(),
                    exhibits_.data(),
                    show != Show::kGrid,
                    show == Show::kGrid || show == Show::kOverview};
    jointed::draw(backend_, canvas, page, show == Show::kChampion ? 0 : min(kGhosts, count()));
    canvas.explain({"generation " + std::to_string(finished_ + 1),
                    {{"segments: more to the right", rgb(kSegmentColour)},
                     {"wheels: more further down", rgb(kWheelColour)}}});
  }

  std::vector<Transfer> last_transfers() override {
    if (step() % settings_.trial_steps != 0) return {};
    const std::vector<Index> order = order_.download();
    const std::vector<Index> best_ranks = best_ranks_.download();
    const Parentage bred = parentage(best_ranks.data());
    std::vector<Transfer> transfers;
    transfers.reserve(count());
    for (Index row = 0; row < count(); ++row) {
      transfers.push_back({order[bred.rank_of_parent(row)], row, !bred.is_elite(row)});
    }
    return transfers;
  }

  [[nodiscard]] std::vector<AgentGroup> agent_groups() const override { return {agent_group()}; }

 private:
  [[nodiscard]] Index count() const { return settings_.count; }
  [[nodiscard]] Course course() const { return lay_out(settings_, course_number_); }
  [[nodiscard]] const Table& table_of(size_t /*group*/) const override { return table_; }
  [[nodiscard]] uint32_t trial_steps() const override { return settings_.trial_steps; }
  [[nodiscard]] Planes<float> senses() const { return {signals_.data(), table_.stride()}; }
  [[nodiscard]] Planes<float> commands() const { return {senses()[kSenses], table_.stride()}; }
  [[nodiscard]] TrialStatus status() const {
    return {trials_.running, trials_.distance, uint64_t{finished_} * count()};
  }

  [[nodiscard]] Drive driving(uint32_t steps, Planes<float> given = {}) const {
    return {trials_, settings_.physics, course(), settings_.blind, steps, grouped_.data(), given};
  }

  [[nodiscard]] Parentage parentage(const Index* best_ranks) const {
    return {best_ranks, count(), settings_.breeding, settings_.map_share, scene().seed, finished_};
  }

  void sense() override {
    signals_.reserve(table_.stride() * (kSenses + kHinges));
    backend_.for_each("sense", count(), SenseAndCommand{driving(1), senses(), commands()});
  }

  void report(size_t /*group*/, const Control& control) override {
    this->fill(control, status(), senses(), settings_.rewards, this->has_timed_out(control));
  }

  void fill_brain_actions(size_t /*group*/, Control& control) override {
    backend_.copy(control.view.brain_action.data, commands().data,
                  kHinges * table_.stride() * sizeof(float));
  }

  void run_trials(uint32_t steps) override { drive(backend_, count(), driving(steps)); }

  void run_driven_step() override {
    this->override_actions(0, status(), commands());
    drive(backend_, count(), driving(1, commands()));
  }

  bool is_broken() override {
    return totals_(backend_, count(), Tally{trials_}).of[Tally::kBroken] > 0;
  }

  void rank() {
    backend_.for_each("rank", count(), Score{trials_.distance, keys_.data()});
    backend_.sort(keys_.data(), sorted_keys_.data(), order_.data(), count(), 32);
  }

  /// The lanes of a warp then skip the same missing parts.
  void group_by_parts() {
    if constexpr (!Backend::kOnHost) {
      backend_.for_each("breed", count(), KeyByParts{trials_.genomes, keys_.data()});
      backend_.sort(keys_.data(), sorted_keys_.data(), grouped_.reserve(count()), count(), kParts);
    }
  }

  void next_generation() override {
    rank();
    best_ranks_.fill_bytes(0xFF);
    backend_.for_each("rank", count(),
                      FindElites{trials_.genomes, order_.data(), best_ranks_.data()});
    backend_.for_each("rank", kBodyPlans,
                      RecordElite{EliteMap::of(columns_of(map_)), trials_.distance, order_.data(),
                                  best_ranks_.data()});
    record_champion();
    course_number_ = settings_.course_number(scene().seed, ++finished_);
    backend_.forget_replays();  // They hold the old course.

    const Genomes parents = Genomes::of(columns_of(parents_));
    backend_.for_each("breed", count(), CopyGenome{parents, trials_.genomes});
    backend_.for_each("breed", count(),
                      Breed{parentage(best_ranks_.data()), parents, order_.data(), trials_});
    group_by_parts();
  }

  void record_champion() {
    if (finished_ == champions_.capacity())
      champions_ = Table(backend_, champions_.download(), 2 * finished_);
    const Tally::Result tally = totals_(backend_, count(), Tally{trials_});
    const double mean = static_cast<double>(tally.of[Tally::kMillimetres]) / 1000 / count();
    backend_.for_each("rank", 1,
                      RecordChampion{trials_, order_.data(), Champions::of(columns_of(champions_)),
                                     finished_, course_number_, static_cast<float>(mean),
                                     static_cast<uint32_t>(tally.of[Tally::kFalls])});
  }

  std::deque<TableData> save() override {
    return {table_.download(), champions_.download(0, finished_), map_.download(),
            course_table(course_number_)};
  }

  void reread_scene() override { settings_ = read_settings<Settings>(scene()); }

  Settings settings_;
  uint32_t course_number_;
  Index finished_;  ///< Generations.
  Table table_;
  Table champions_;
  Table map_;
  Table parents_{backend_, blank<Genomes>("parents", 0), count()};
  Trials trials_ = Trials::of(columns_of(table_));
  Buffer<uint32_t> keys_{backend_, count()};
  Buffer<uint32_t> sorted_keys_{backend_, count()};
  Buffer<Index> order_{backend_, count()};  ///< The furthest first.
  Buffer<Index> grouped_{backend_};
  Buffer<Index> best_ranks_{backend_, kBodyPlans};
  Buffer<Index> exhibits_{backend_, kBodyPlans};
  Buffer<float> signals_{backend_};  ///< Senses and then commands, once they are observed.
  Totals totals_{backend_};
};

}  // namespace biotope::machines::jointed
