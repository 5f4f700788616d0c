// Takes steps: queues them in segments, looks at their progress, and picks up after a halt.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/particles/checks.hpp"
#include "sim/particles/links.hpp"
#include "sim/particles/measures.hpp"
#include "sim/particles/velocity_updates.hpp"

namespace biotope::particles {

template <class Backend>
class Stepper {
 public:
  /// The table, the state, the settings and the terms belong to the world, which may change them
  /// between steps.
  Stepper(Backend& backend, Table& table, const State& state, const Settings& settings,
          const ForceTerms& terms, Schedule schedule)
      : backend_(backend),
        table_(table),
        state_(state),
        settings_(settings),
        terms_(terms),
        velocity_updates_(backend, state, settings),
        schedule_(schedule),
        progress_(backend, 1),
        moved_to_(backend) {}

  /// Takes on particles whose forces were saved with them, and builds the lists that they had then.
  void resume(uint64_t step, const Census& census) {
    adopt(step, census);
    const bool sound = schedule_.skin > 0 && schedule_.skin <= reach_ &&
                       std::bit_cast<float>(motion_.strayed2) <= leash2();
    if (!sound) return start_afresh();
    until_unhalted([&] { sort_and_list(pass_stage(0, 0, Phase::kStoreForce)); });
    engine_->tune(pass_stage(0, 0, Phase::kStoreForce));
  }

  /// Takes on particles that are new, or edited, or under a new law.
  void restart(uint64_t step, const Census& census) {
    adopt(step, census);
    start_afresh();
  }

  /// Takes on new bonds and charges, which the census must have allowed for.
  void refresh() {
    schedule_.built_at = step_;
    until_unhalted([&] {
      const Stage stage = pass_stage(0, 0, Phase::kStoreForce);
      rebuild(stage);
      evaluate(stage);
    });
  }

  void advance(uint64_t steps, uint64_t seed) {
    seed_ = seed;
    for (const uint64_t end = step_ + steps; step_ < end;) {
      const bool new_skin = step_ % Schedule::kReviewEvery == 0 && review();
      const uint64_t first = step_;
      run_batch(std::min(end, round_up(step_ + 1, Schedule::kReviewEvery)), new_skin);
      check_finite(motion_, first, step_);
    }
  }

  ForceTotals measure_forces() {
    ForceTotals totals = engine_->measure(pass_stage(0, 0, Phase::kStoreForce));
    for (const auto& term : terms_) totals.merge(term->measure(state_));
    return totals;
  }

  [[nodiscard]] const Schedule& schedule() const { return schedule_; }
  [[nodiscard]] const Motion& motion() const { return motion_; }

 private:
  void adopt(uint64_t step, const Census& census) {
    step_ = step;
    reach_ = census.typical_reach();
    if (bonded()) moved_to_.reserve(state_.count);
    engine_.reset();
    engine_ = make_pair_engine(backend_, state_, census);
    backend_.forget_replays();
    progress_.write({step_});
    look_at_motion();
    motion_ = progress_.read().motion;
  }

  void start_afresh() {
    schedule_ = {};
    review();
    refresh();
    engine_->tune(pass_stage(0, 0, Phase::kStoreForce));
  }

  template <class Work>
  void until_unhalted(const Work& work) {
    for (Progress seen{.halted_at = 0}; seen.halted_at != Progress::kNever;) {
      engine_->make_room(seen.list_room);
      progress_.write({step_});
      work();
      seen = progress_.read();
    }
  }

  bool review() {
    const ListCosts* costs = engine_->list_costs();
    if (costs == nullptr) {
      schedule_.skin = reach_;  // Any skin will do, to mark the forces as evaluated.
      return false;
    }
    const float stride = std::sqrt(std::bit_cast<float>(motion_.speed2)) * settings_.dt;
    if (!schedule_.review(*costs, {stride, reach_, state_.box.dimensions, passes()})) return false;
    backend_.forget_replays();
    return true;
  }

  /// Ends with every step closed, and `motion_` known.
  void run_batch(uint64_t end, bool rebuild_first) {
    const ListCosts* costs = engine_->list_costs();
    const bool planned = costs != nullptr && !costs->halts_are_free;
    Segment next{.opens = true, .rebuilds = rebuild_first};
    while (step_ < end) {
      const uint64_t look_at = std::min(end, step_ + (costs == nullptr || planned ? ahead_ : 1));
      while (step_ < look_at) {
        next.rebuilds |= planned && step_ >= schedule_.built_at + schedule_.interval;
        if (next.rebuilds) schedule_.built_at = step_;
        const uint64_t due = planned ? schedule_.built_at + schedule_.interval : look_at;
        next.steps = static_cast<uint32_t>(std::min(look_at, due) - step_);
        next.parity = parity_of(0, 0);
        next.closes = step_ + next.steps == end;
        backend_.replay(next.key(), [&] { queue(next); });
        step_ += next.steps;
        next = Segment{.opens = velocity_updates_.any()};
      }
      if (step_ == end) look_at_motion();
      const Progress seen = progress_.read();
      motion_ = seen.motion;
      // Work queued behind a halt is wasted, so queue less while halts are common.
      const bool halted = seen.halted_at != Progress::kNever;
      ahead_ = std::clamp<uint64_t>(halted ? ahead_ / 2 : ahead_ * 2, 1, Schedule::kReviewEvery);
      if (!halted) continue;
      engine_->make_room(seen.list_room);
      step_ = seen.halted_at / Gate::kPerStep;
      progress_.write({step_});
      next = Segment{.first_pass = static_cast<uint32_t>(seen.halted_at % Gate::kPerStep / 2),
                     .rebuilds = true};
    }
  }

  void queue(const Segment& segment) {
    const bool apart = velocity_updates_.any();
    for (uint32_t step = 0; step < segment.steps; ++step) {
      const bool first = step == 0;
      const bool opens_next = !apart && !(segment.closes && step + 1 == segment.steps);
      if (first ? segment.opens : apart) {
        velocity_updates_.before_step(opening_stage(step).gate);
        engine_->open(opening_stage(step));
      }
      for (uint32_t pass = first ? segment.first_pass : 0; pass < passes(); ++pass) {
        const Stage stage =
            pass_stage(step, pass, phase_of_pass(settings_.integrator, pass, opens_next));
        if (first && pass == segment.first_pass && segment.rebuilds) rebuild(stage);
        evaluate(stage);
      }
      velocity_updates_.after_step(opening_stage(step + 1).gate, seed_);
    }
    backend_.for_each("bookkeeping", 1, EndSegment{progress_.data(), segment.steps});
  }

  /// Behind a halt the anchors stay as they are, so the sort changes nothing.
  void rebuild(const Stage& next) {
    backend_.for_each("bookkeeping", 1, Reopen{next.gate});
    unless_halted(backend_, "anchor", next.gate, state_.count, DropAnchor{state_});
    sort_and_list(next);
  }

  void sort_and_list(const Stage& next) {
    if (const Index* order = engine_->order(state_)) {
      table_.permute(order, state_.count);
      if (bonded()) {
        backend_.for_each("permute", state_.count, InvertOrder{order, moved_to_.data()});
        backend_.for_each("permute", state_.count, FollowMoves{state_.topology, moved_to_.data()});
      }
    }
    engine_->build(next, schedule_.skin);
  }

  void evaluate(const Stage& stage) {
    for (const auto& term : terms_) {
      term->add_forces(state_, stage.gate,
                       {state_.term_force, state_.box.dimensions, term == terms_.front()});
    }
    engine_->evaluate(stage);
  }

  void look_at_motion() {
    backend_.reduce("bookkeeping", state_.count, MotionOf{state_}, &progress_.data()->motion);
  }

  /// `step` counts from the start of the segment.
  [[nodiscard]] Stage pass_stage(uint32_t step, uint32_t pass, Phase phase) const {
    const uint32_t next =
        pass + 1 < passes() ? Gate::of_pass(step, pass + 1) : Gate::of_pass(step + 1, 0);
    const Gate gate{progress_.data(), Gate::of_pass(step, pass), next};
    return {state_,
            gate,
            phase,
            parity_of(step, pass),
            settings_.dt,
            leash2(),
            static_cast<float>(1 / settings_.units.kinetic)};
  }

  [[nodiscard]] Stage opening_stage(uint32_t step) const {
    Stage stage = pass_stage(step, 0, opening_phase(settings_.integrator));
    stage.gate.next_pass = std::exchange(stage.gate.moment, Gate::before_step(step));
    return stage;
  }

  [[nodiscard]] uint32_t parity_of(uint32_t step, uint32_t pass) const {
    return static_cast<uint32_t>(((step_ + step) * passes() + pass) % 2);
  }

  [[nodiscard]] float leash2() const {
    return engine_->list_costs() != nullptr ? schedule_.skin * schedule_.skin / 4 : INFINITY;
  }

  [[nodiscard]] uint32_t passes() const { return passes_per_step(settings_.integrator); }
  [[nodiscard]] bool bonded() const { return state_.topology.slots > 0; }

  Backend& backend_;
  Table& table_;
  const State& state_;
  const Settings& settings_;
  const ForceTerms& terms_;
  VelocityUpdates<Backend> velocity_updates_;
  Schedule schedule_;
  Buffer<Progress> progress_;
  Buffer<Index> moved_to_;
  std::unique_ptr<PairEngine> engine_;
  uint64_t step_ = 0;
  uint64_t seed_ = 0;
  uint64_t ahead_ = Schedule::kReviewEvery;  ///< Steps to queue before the next look.
  float reach_ = 0;
  Motion motion_;
};

}  // namespace biotope::particles
