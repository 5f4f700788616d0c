// The organisms world on any back end. Only the back ends' instantiations include this.
#pragma once

#include "sim/agents/controllable.hpp"
#include "sim/engine/registry.hpp"
#include "sim/organisms/editor.hpp"
#include "sim/organisms/feeding.hpp"
#include "sim/organisms/mating.hpp"
#include "sim/organisms/metrics.hpp"
#include "sim/organisms/picture.hpp"

namespace biotope::organisms {

template <class Backend>
class Organisms final : public ControllableWorld<Backend> {
  using Base = ControllableWorld<Backend>;
  using Base::backend_;
  using Base::notify;
  using Base::scene;
  using Base::step;

 public:
  Organisms(Backend& backend, const Snapshot& start)
      : Base(backend, start), state_(backend, start), totals_(backend) {
    state_.food_hash.build(backend_, state_.food);
    if (state_.encounters) state_.encounters->hash.build(backend_, locate_bodies());
  }

  Metrics measure() override {
    return metrics_of(
        state_,
        totals_(backend_, state_.settings.capacity, SumBodies{state_.view(), state_.bodies}),
        totals_(backend_, state_.settings.food_capacity, SumFood{state_.food}));
  }

  Display display() override { return describe(state_); }

  std::vector<Rows> shown_tables() override {
    return {state_.population.rows(), {&state_.food_table, state_.settings.food_capacity}};
  }

  void draw(Canvas& canvas) override { organisms::draw(backend_, canvas, state_); }

  Inspection inspect(const Table& table, Index row) override {
    return &table == &state_.food_table ? Inspection{} : inspect_organism(backend_, state_, row);
  }

  void list_columns(std::vector<LiveColumn>& columns) override { state_.list(columns); }

  [[nodiscard]] std::vector<AgentGroup> agent_groups() const override {
    return {state_.settings.agent_group()};
  }

 private:
  void fill_brain_actions(size_t /*group*/, Control& control) override {
    think(backend_, this->without_effect(state_.brains.view(), control), state_.view().vacant);
  }

  [[nodiscard]] const Table& table_of(size_t /*group*/) const override {
    return state_.population.table();
  }

  void report(size_t /*group*/, const Control& control) override {
    this->fill(control, state_.status(), state_.brains.view().senses, state_.settings.rewards);
  }

  void take_steps(uint64_t steps) override {
    this->sense_and_respond(state_.step, steps, [this] { respond(); });
  }
  std::deque<TableData> save() override { return state_.save(); }

  void reread_scene() override {
    state_.settings = read_settings<Settings>(scene());
    state_.seed = scene().seed;
  }

  void apply(const Edit& edit, Index row) override {
    notify(Editor<Backend>{backend_, state_, step()}.apply(edit, row));
  }

  void respond() {
    think(backend_, state_.brains.view(), state_.view().vacant);
    this->override_actions(0, state_.status(), state_.brains.view().actions);
    if (state_.encounters) hunt(*state_.encounters);
    eat();
    live_and_renew_food();
    pair_mates();
    spawn_arrivals(backend_, state_);
  }

  void sense() override {
    const SearchTarget target{state_.food_hash.view(), state_.settings.furthest_food(),
                              state_.food.id};
    const Planes<float>& senses = state_.brains.view().senses;
    const SenseFood sense_food{state_.bodies, state_.settings.anatomy,
                               1 / static_cast<float>(state_.settings.digestion.stomach),
                               state_.nearest.data(), senses};
    const SenseType sense_type{state_.nearest.data(), target.plane.sites.item, state_.food.type,
                               senses[kFoodType]};
    if constexpr (Backend::kOnHost) {
      find_nearest(backend_, {target, list_queries(), state_.listed_count.data(),
                              state_.settings.capacity, state_.nearest.data()});
      run_fused(backend_, each_slot("sense", sense_food), each_listed("sense", sense_type));
    } else {
      const FindFood find{target, state_.bodies.position, state_.nearest.data()};
      run_fused(backend_, each_slot("sense", find, sense_food, sense_type));
    }
    if (state_.encounters) sense_neighbours(*state_.encounters);
  }

  [[nodiscard]] LocateBody locate_bodies() const {
    return {state_.view().vacant, state_.bodies.position};
  }

  void sense_neighbours(Encounters& encounters) {
    const Settings& settings = state_.settings;
    encounters.hash.refresh(backend_, locate_bodies());
    const PlaneView& plane = encounters.hash.view();
    const SearchTarget others{
        plane, max(settings.anatomy.sight.most, 2 * settings.largest_radius()), state_.view().id};
    find_nearest(backend_, NearestSearch::by(plane, others, encounters.nearest.data()));
    backend_.for_each(
        "sense", settings.capacity,
        SenseNeighbour{state_.bodies, settings.anatomy, state_.view().vacant,
                       encounters.nearest.data(), plane.sites.item, state_.brains.view().senses});
  }

  void hunt(Encounters& encounters) {
    const Settings& settings = state_.settings;
    const Neighbour* nearest = encounters.nearest.data();
    const Index* slot_at = encounters.hash.view().sites.item;
    backend_.for_each("eat", settings.capacity,
                      Bite{state_.bodies, settings.predation, settings.digestion.mouth_threshold,
                           state_.view().vacant, nearest, slot_at,
                           state_.brains.view().actions[kBite], encounters.contest.reaching()});
    run_fused(backend_, encounters.contest.bids(backend_, nearest));
    const Kill kill{state_.bodies,
                    settings.predation,
                    settings.digestion.stomach,
                    settings.metabolism.lifespan,
                    state_.books.ledger,
                    slot_at,
                    encounters.eaten.data()};
    run_fused(backend_, encounters.contest.awards(nearest, kill));
  }

  /// Food is sparse enough to stay in the cache, so the organisms ask in the order of their slots.
  Sites list_queries() {
    const Sites queries{state_.query_x.data(), state_.query_y.data(), state_.listed.data()};
    const FlagLiving flag{state_.view().vacant, state_.flags.data()};
    flag_and_compact(backend_, each("sense", state_.settings.capacity, flag), listing());
    const Index living = state_.listed_count.read();
    slots_in_use_ = living == 0 ? 0 : state_.listed.read(living - 1) + 1;
    backend_.for_each("sense", living, GatherQuery{state_.bodies.position, queries});
    return queries;
  }

  void eat() {
    const Digestion& digestion = state_.settings.digestion;
    const Neighbour* nearest = state_.nearest.data();
    run_fused(backend_, each_slot("eat", Reach{state_.bodies, digestion, state_.view().vacant,
                                               nearest, state_.brains.view().actions[kMouth],
                                               state_.contest.reaching()}));
    run_fused(backend_, state_.contest.bids(backend_, nearest));
    const Eat eat{state_.bodies, digestion, state_.food, state_.food_hash.view(), state_.books};
    run_fused(backend_, state_.contest.awards(nearest, eat), state_.step.ticking());
  }

  void live_and_renew_food() {
    const Settings& settings = state_.settings;
    const PlaneView& plane = state_.food_hash.view();
    const uint64_t* now = state_.step.data();
    const Swim swim{state_.bodies, settings.anatomy, settings.size, settings.metabolism.wall_cost,
                    state_.brains.view().actions[kTurn]};
    const Live live{state_.bodies,        settings.anatomy,
                    settings.metabolism,  settings.breeding.regeneration,
                    state_.view().vacant, state_.view().claims,
                    state_.flags.data()};
    const Rot rot{state_.food, plane, settings.supply, state_.seed, now};
    const PlanDelivery plan{.delivery = state_.delivery.data(),
                            .plane = plane,
                            .books = state_.books,
                            .plants = Rate::of(settings.supply.plants),
                            .carrion = Rate::of(settings.supply.carrion),
                            .meal_window = settings.meal_window,
                            .deaths = state_.listed_count.data(),
                            .seed = state_.seed,
                            .step = now};
    flag_and_compact(backend_, each_slot("live", swim, live), listing(),
                     state_.each_food("food", rot), each("food", 1, plan));

    const Die die{{state_.view(), state_.bodies, state_.books.ledger},
                  state_.flags.data(),
                  state_.encounters ? state_.encounters->eaten.data() : nullptr};
    const Deliver deliver{
        state_.delivery.data(), state_.food, plane, settings, state_.listed.data(),
        state_.bodies.position, state_.seed, now};
    run_fused(backend_, state_.each_delivered(deliver), each_listed("live", die));
  }

  void pair_mates() {
    const Index slots = state_.settings.capacity;
    const LocateReady locate{state_.bodies, state_.view().vacant, state_.settings.breeding.energy};
    // Unlike the foragers' food, this is sorted at every step: new items take the absent places.
    state_.food_hash.update_and_build(backend_, &state_.delivery.data()->end, state_.ready_hash,
                                      locate);
    const PlaneView& plane = state_.ready_hash.view();
    const Index* ready = plane.starts + plane.buckets;
    backend_.for_each_counted(
        "mate", ready, slots,
        PickPartner{plane, state_.view().id, state_.bodies.radius, state_.settings.largest_radius(),
                    state_.bodies.genes[kDiet], state_.settings.breeding.diet_tolerance,
                    state_.partners.data()});
    const ClaimBirth claim{state_.view(), state_.partners.data(), state_.bodies.quanta};
    const Newcomers newcomers{.floor = state_.settings.floor};
    if constexpr (Backend::kOnHost) {
      backend_.for_each_counted("mate", ready, slots, Listed<ClaimBirth>{claim, plane.sites.item});
      state_.population.plan_births(backend_, newcomers);
    } else {
      state_.population.plan_births(backend_, newcomers, nullptr,
                                    each("mate", slots, ClaimIfReady{locate, claim}));
    }
  }

  /// A CPU visits vacant slots too, so as to vectorise. Births take the lowest free slots, so after
  /// a decline it can stop early.
  template <class... Rules>
  auto each_slot(const char* stage, const Rules&... rules) const {
    if constexpr (Backend::kOnHost) {
      return each_in_turn(stage, slots_in_use_, rules...);
    } else {
      return each(stage, state_.settings.capacity,
                  IfAlive<InTurn<Rules...>>{state_.view().vacant, {rules...}});
    }
  }

  template <class Rule>
  auto each_listed(const char* stage, const Rule& rule) const {
    return each_counted(stage, state_.listed_count.data(), state_.settings.capacity,
                        Listed<Rule>{rule, state_.listed.data()});
  }

  [[nodiscard]] Compaction listing() const {
    return {state_.settings.capacity, state_.flags.data(), state_.listed.data(),
            state_.listed_count.data()};
  }

  State state_;
  Totals totals_;
  Index slots_in_use_ = 0;  ///< When the step began.
};

}  // namespace biotope::organisms
