// Takes steps: queues them in segments, reads back their status, and resumes after a halt.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "sim/particles/checks.hpp"
#include "sim/particles/links.hpp"
#include "sim/particles/metrics.hpp"
#include "sim/particles/move_only_engine.hpp"
#include "sim/particles/velocity_updates.hpp"

namespace biotope::particles {

template <class Backend>
class Stepper {
 public:
  /// The table, the state, the settings and the terms belong to the world, which may change them
  /// between steps.
  Stepper(Backend& backend, Table& table, State& state, const Settings& settings,
          const ForceTerms& terms, RebuildPlan rebuild_plan)
      : backend_(backend),
        table_(table),
        state_(state),
        settings_(settings),
        terms_(terms),
        velocity_updates_(backend, state, settings),
        rebuild_plan_(rebuild_plan),
        status_(backend, 1),
        moved_to_(backend) {}

  /// Takes on particles whose forces were saved with them, and builds the lists that they had then.
  void resume(uint64_t step, const ReachSummary& reaches) {
    adopt(step, reaches);
    const bool sound =
        rebuild_plan_.skin > 0 && rebuild_plan_.skin <= reach_ &&
        std::bit_cast<float>(motion_.displacement2) <= fresh_status().max_displacement2();
    if (!sound) return start_afresh();
    until_unhalted([&] { sort_and_list(pass_stage(0, 0, Phase::kStoreForce), false); });
    engine_->tune(pass_stage(0, 0, Phase::kStoreForce));
  }

  /// Takes on particles that are new, or edited, or under a new law.
  void restart(uint64_t step, const ReachSummary& reaches) {
    adopt(step, reaches);
    start_afresh();
  }

  /// As `restart`, for particles that have only changed species. The engine, and so the graphs, are
  /// kept if a new one would be the same.
  void take_new_species(uint64_t step, const ReachSummary& reaches) {
    if (!engine_->serves(state_, reaches)) return restart(step, reaches);
    measure_motion();
    plan_and_refresh();
  }

  /// Takes on new bonds and charges, which the reach summary must have allowed for.
  void refresh() {
    rebuild_plan_.built_at = step_;
    until_unhalted([&] {
      rebuild(pass_stage(0, 0, Phase::kStoreForce), true);
      evaluate(pass_stage(0, 0, Phase::kStoreForce));
    });
  }

  void advance(uint64_t steps, uint64_t seed) {
    seed_ = seed;
    for (const uint64_t end = step_ + steps; step_ < end;) {
      const bool new_skin = step_ % RebuildPlan::kReviewEvery == 0 && review();
      if (new_skin) status_.write(fresh_status());
      const uint64_t first = step_;
      run_batch(std::min(end, round_up(step_ + 1, RebuildPlan::kReviewEvery)), new_skin);
      check_finite(motion_, first, step_);
    }
  }

  ForceTotals measure_forces() {
    ForceTotals totals = engine_->measure(pass_stage(0, 0, Phase::kStoreForce));
    for (const auto& term : terms_) totals.merge(term->measure(state_));
    return totals;
  }

  [[nodiscard]] const RebuildPlan& rebuild_plan() const { return rebuild_plan_; }
  [[nodiscard]] const MotionBounds& motion() const { return motion_; }

 private:
  void adopt(uint64_t step, const ReachSummary& reaches) {
    step_ = step;
    reach_ = reaches.typical_reach();
    if (bonded()) moved_to_.reserve(state_.count);
    engine_.reset();
    engine_ = reaches.laws.is_empty ? std::make_unique<MoveOnlyEngine<Backend>>(backend_)
                                    : make_pair_engine(backend_, state_, reaches);
    backend_.forget_replays();
    measure_motion();
  }

  void measure_motion() {
    status_.write(fresh_status());
    look_at_motion();
    motion_ = status_.read().motion;
  }

  void plan_and_refresh() {
    rebuild_plan_ = {};
    review();
    refresh();
  }

  void start_afresh() {
    plan_and_refresh();
    engine_->tune(pass_stage(0, 0, Phase::kStoreForce));
  }

  template <class Work>
  void until_unhalted(const Work& work) {
    for (SegmentStatus seen{.halted_at = 0}; seen.halted_at != SegmentStatus::kNever;) {
      engine_->make_room(seen.list_room);
      status_.write(fresh_status());
      work();
      seen = status_.read();
    }
  }

  bool review() {
    const ListCosts* costs = engine_->list_costs();
    if (costs == nullptr) {
      rebuild_plan_.skin = reach_;  // Any skin will do, to mark the forces as evaluated.
      return false;
    }
    const float stride = std::sqrt(std::bit_cast<float>(motion_.speed2)) * settings_.dt;
    return rebuild_plan_.review(*costs, {stride, reach_, state_.box.dimensions, passes()});
  }

  /// Ends with every step closed, and `motion_` known.
  void run_batch(uint64_t end, bool rebuild_first) {
    const ListCosts* costs = engine_->list_costs();
    const bool planned = costs != nullptr && !costs->halts_are_free;
    Segment next{.opens = true, .rebuilds = rebuild_first};
    while (step_ < end) {
      const uint64_t look_at = std::min(end, step_ + (costs == nullptr || planned ? ahead_ : 1));
      while (step_ < look_at) {
        next.rebuilds |= planned && step_ >= rebuild_plan_.built_at + rebuild_plan_.interval;
        if (next.rebuilds) rebuild_plan_.built_at = step_;
        next.reorders = next.rebuilds && rebuild_plan_.reorders_at(step_);
        const uint64_t due = planned ? rebuild_plan_.built_at + rebuild_plan_.interval : look_at;
        next.take(std::min(look_at, due) - step_, std::min(look_at, due) == end);
        replay(next);
        step_ += next.steps;
        next = Segment{.opens = velocity_updates_.any()};
      }
      if (step_ == end) look_at_motion();
      const SegmentStatus seen = status_.read();
      motion_ = seen.motion;
      // Work queued behind a halt is wasted, so queue less while halts are common.
      const bool halted = seen.halted_at != SegmentStatus::kNever;
      ahead_ = std::clamp<uint64_t>(halted ? ahead_ / 2 : ahead_ * 2, 1, RebuildPlan::kReviewEvery);
      if (!halted) continue;
      engine_->make_room(seen.list_room);
      step_ = seen.halted_at / HaltCheck::kPerStep;
      status_.write(fresh_status());
      next = Segment{.first_pass = static_cast<uint32_t>(seen.halted_at % HaltCheck::kPerStep / 2),
                     .rebuilds = true};
    }
  }

  void replay(Segment segment) {
    segment.parity = parity_of(0, 0);
    segment.swapped = table_.is_swapped();
    bool& swaps = swaps_buffers_[segment.key()];
    backend_.replay(this, segment.key(), [&] {
      queue(segment);
      swaps = table_.is_swapped() != segment.swapped;
    });
    // A graph fills the spare buffers, and leaves the host to swap them in.
    if (swaps && table_.is_swapped() == segment.swapped) {
      table_.swap_buffers();
      state_.follow(table_);
    }
  }

  void queue(const Segment& segment) {
    const bool apart = velocity_updates_.any();
    for (uint32_t step = 0; step < segment.steps; ++step) {
      const bool first = step == 0;
      const bool opens_next = !apart && !(segment.closes && step + 1 == segment.steps);
      if (first ? segment.opens : apart) {
        velocity_updates_.before_step(opening_stage(step).halt_check);
        engine_->open(opening_stage(step));
      }
      for (uint32_t pass = first ? segment.first_pass : 0; pass < passes(); ++pass) {
        const Phase phase = phase_of_pass(settings_.integrator, pass, opens_next);
        if (first && pass == segment.first_pass && segment.rebuilds)
          rebuild(pass_stage(step, pass, phase), segment.reorders);
        evaluate(pass_stage(step, pass, phase));
      }
      velocity_updates_.after_step(opening_stage(step + 1).halt_check, seed_);
    }
    backend_.for_each("bookkeeping", 1, EndSegment{status_.data(), segment.steps});
  }

  void rebuild(const IntegratorStage& next, bool reorder) {
    backend_.for_each("bookkeeping", 1, ClearHalt{next.halt_check});
    unless_halted(backend_, "anchor", next.halt_check, state_.count, SetReference{state_});
    sort_and_list(next, reorder);
  }

  void sort_and_list(IntegratorStage next, bool reorder) {
    if (const Index* order = engine_->order(next, reorder)) {
      table_.permute(order, state_.count);
      state_.follow(table_);
      next.state = state_;
      if (bonded()) {
        backend_.for_each("permute", state_.count, InvertOrder{order, moved_to_.data()});
        backend_.for_each("permute", state_.count, FollowMoves{state_.topology, moved_to_.data()});
      }
    }
    engine_->build(next);
  }

  void evaluate(const IntegratorStage& stage) {
    for (const auto& term : terms_) {
      term->add_forces(state_, stage.halt_check,
                       {state_.term_force, state_.box.dimensions, term == terms_.front()});
    }
    engine_->evaluate(stage);
  }

  void look_at_motion() {
    backend_.reduce("bookkeeping", state_.count, MotionOf{state_}, &status_.data()->motion);
  }

  /// `step` counts from the start of the segment.
  [[nodiscard]] IntegratorStage pass_stage(uint32_t step, uint32_t pass, Phase phase) const {
    const uint32_t next =
        pass + 1 < passes() ? HaltCheck::of_pass(step, pass + 1) : HaltCheck::of_pass(step + 1, 0);
    const HaltCheck halt_check{status_.data(), HaltCheck::of_pass(step, pass), next};
    return {state_,       halt_check,
            phase,        parity_of(step, pass),
            settings_.dt, static_cast<float>(1 / settings_.units.kinetic)};
  }

  [[nodiscard]] IntegratorStage opening_stage(uint32_t step) const {
    IntegratorStage stage = pass_stage(step, 0, opening_phase(settings_.integrator));
    stage.halt_check.next_pass =
        std::exchange(stage.halt_check.moment, HaltCheck::before_step(step));
    return stage;
  }

  [[nodiscard]] uint32_t parity_of(uint32_t step, uint32_t pass) const {
    return static_cast<uint32_t>(((step_ + step) * passes() + pass) % 2);
  }

  [[nodiscard]] SegmentStatus fresh_status() const {
    return {.step = step_,
            .skin = engine_->list_costs() != nullptr ? rebuild_plan_.skin : INFINITY};
  }

  [[nodiscard]] uint32_t passes() const { return passes_per_step(settings_.integrator); }
  [[nodiscard]] bool bonded() const { return state_.topology.slots > 0; }

  Backend& backend_;
  Table& table_;
  State& state_;
  const Settings& settings_;
  const ForceTerms& terms_;
  VelocityUpdates<Backend> velocity_updates_;
  RebuildPlan rebuild_plan_;
  Buffer<SegmentStatus> status_;
  Buffer<Index> moved_to_;
  std::unique_ptr<PairEngine> engine_;
  std::map<uint64_t, bool> swaps_buffers_;  ///< By a segment's key, when it was last queued.
  uint64_t step_ = 0;
  uint64_t seed_ = 0;
  uint64_t ahead_ = RebuildPlan::kReviewEvery;  ///< Steps to queue before the next look.
  float reach_ = 0;
  MotionBounds motion_;
};

}  // namespace biotope::particles
