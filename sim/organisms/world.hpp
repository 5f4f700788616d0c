// The organisms world on any back end. Only the back ends' instantiations include this.
#pragma once

#include "sim/core/paint.hpp"
#include "sim/core/stepping.hpp"
#include "sim/organisms/edits.hpp"
#include "sim/organisms/feeding.hpp"
#include "sim/organisms/kind.hpp"
#include "sim/organisms/mating.hpp"
#include "sim/organisms/picture.hpp"
#include "sim/organisms/survey.hpp"

namespace biotope::organisms {

template <class Backend>
class Organisms final : public World, private Pond {
 public:
  Organisms(Backend& backend, const Snapshot& start)
      : World(backend, start), Pond(backend, start), backend_(backend), totals_(backend) {
    food_hash.build(backend_, food);
  }

  Metrics measure() override {
    return metrics_of(*this, totals_(backend_, settings.capacity, SurveyBodies{view(), bodies}),
                      totals_(backend_, settings.food_capacity, SurveyFood{food}));
  }

  Display display() override { return describe(*this); }

  std::vector<Rows> shown_tables() override {
    return {{&population.table(), settings.capacity}, {&food_table, settings.food_capacity}};
  }

  void draw(Canvas& canvas) override {
    draw_scenery(canvas, settings);
    const std::vector<Rows> tables = shown_tables();
    paint(backend_, canvas, Batch{{nullptr, 2 * settings.capacity}, Finish::kTranslucent},
          DrawSensor{view(), bodies, settings.anatomy});
    paint(backend_, canvas, Batch{tables[0]},
          DrawBody{view(), bodies, settings.digestion.mouth_threshold,
                   canvas.colouring() == "lineage"});
    paint(backend_, canvas, Batch{tables[1], Finish::kGlowing},
          DrawFood{food, settings.anatomy.size.least / 3});
  }

  Inspection inspect(const Table& table, Index row) override {
    return &table == &food_table ? Inspection{} : inspect_organism(backend_, *this, row);
  }

  void edit(const Edit& edit, Index row) override {
    const Disc disc{Vec2(edit.at), greater(edit.radius, 0.0F)};
    const bool inside = Bounds{settings.size}.covers(disc.centre);
    if (edit.kind == Edit::Kind::kBrush) {
      if (inside && std::isfinite(disc.radius)) dab(edit.brush, {disc, true}, edit.amount);
    } else if (edit.kind == Edit::Kind::kErase) {
      backend_.for_each("edit", settings.capacity, EraseBodies{undertaker(), disc, kNoIndex});
      each_food("edit", EraseFood{food, food_hash.view(), disc});
      food_hash.update(backend_);
    } else if (edit.kind == Edit::Kind::kRemove || inside) {
      edit_subject(edit, row);
    }
  }

 private:
  void take_step() {
    look();
    backend_.think(brains.view(), view().vacant);
    eat();
    backend_.for_each("tick", 1, Tick{clock.data()});
    live();
    renew_food();
    court();
    admit({}, {});
  }

  void look() {
    const Quarry quarry{food_hash.view(), settings.furthest_food(), food.id};
    const Planes<float>& senses = brains.view().senses;
    const SenseFood sense_food{bodies, settings.anatomy,
                               1 / static_cast<float>(settings.digestion.stomach), sightings.data(),
                               senses};
    const SenseType sense_type{sightings.data(), quarry.plane.sites.item, food.fare,
                               senses[kFoodType]};
    if constexpr (Backend::kOnHost) {
      backend_.find_nearest(
          {quarry, list_askers(), listed_count.data(), settings.capacity, sightings.data()});
      each_slot("sense", sense_food);
      each_listed("sense", sense_type);
    } else {
      each_slot("sense", FindFood{quarry, bodies.position, sightings.data()}, sense_food,
                sense_type);
    }
  }

  /// Food is sparse enough to stay in the cache, so the organisms ask in the order of their slots.
  Sites list_askers() {
    const Sites askers{asker_x.data(), asker_y.data(), listed.data()};
    backend_.for_each("sense", settings.capacity, FlagLiving{view().vacant, flags.data()});
    list_flagged("sense");
    const Index living = listed_count.read();
    slots_in_use_ = living == 0 ? 0 : listed.read(living - 1) + 1;
    backend_.for_each("sense", living, GatherAsker{bodies.position, askers});
    return askers;
  }

  void eat() {
    each_slot("eat", Reach{bodies, settings.digestion, view().vacant, sightings.data(),
                           brains.view().actions[kMouth], contest.reaching()});
    contest.settle(backend_, sightings.data(),
                   Eat{bodies, settings.digestion, food, food_hash.view(), books});
  }

  void live() {
    each_slot("live",
              Swim{bodies, settings.anatomy, settings.size, settings.metabolism.wall_cost,
                   brains.view().actions[kTurn]},
              Live{bodies, settings.anatomy, settings.metabolism, settings.breeding.regeneration,
                   view().vacant, view().claims, flags.data()});
    list_flagged("live");
    each_listed("live", Die{undertaker(), flags.data()});
  }

  void renew_food() {
    const PlaneView& plane = food_hash.view();
    const uint64_t seed = scene().seed;
    each_food("food", Rot{food, plane, settings.supply, seed, clock.data()});
    backend_.for_each("food", 1,
                      PlanDelivery{delivery.data(), plane, books, Rate::of(settings.supply.plants),
                                   Rate::of(settings.supply.carrion), settings.meal_window,
                                   listed_count.data(), seed, clock.data()});
    deliver(Deliver{delivery.data(), food, plane, settings, listed.data(), bodies.position, seed,
                    clock.data()});
  }

  void court() {
    ready_hash.build(backend_, LocateReady{bodies, view().vacant, settings.breeding.energy});
    const PlaneView& plane = ready_hash.view();
    const Index* ready = plane.starts + plane.buckets;
    backend_.for_each_counted(
        "mate", ready, settings.capacity,
        PickPartner{plane, view().id, bodies.radius, settings.largest_radius(), partners.data()});
    backend_.for_each_counted("mate", ready, settings.capacity,
                              ClaimBirth{view(), plane.sites.item, partners.data(), bodies.quanta});
  }

  void admit(Newcomers newcomers, Landing landing) {
    population.plan_intake(backend_, newcomers);
    population.for_each_arrival(
        backend_, Arrive{view(), bodies, brains.view(), settings, books.ledger, landing,
                         partners.data(), scene().seed, clock.data()});
  }

  template <class Rule>
  void deliver(const Rule& rule) {
    backend_.for_each_counted("food", &delivery.data()->items, settings.food_capacity, rule);
    food_hash.update(backend_);
  }

  void dab(uint32_t brush, Landing landing, Index amount) {
    if (brush < kFares) {
      backend_.for_each("edit", 1, PlanDab{delivery.data(), food_hash.view(), books, amount});
      deliver(DabFood{delivery.data(), food, food_hash.view(), settings, landing, Fare(brush),
                      scene().seed, step()});
      if (delivery.read().items < amount) notify("the pond holds no more food: see food_capacity");
      return;
    }
    const int64_t before = population.census().newcomers;
    population.withdraw_claims();
    admit({.extra = lesser(amount, settings.capacity)}, landing);
    if (population.census().newcomers - before < amount) {
      notify("the pond holds no more organisms: see capacity");
    }
  }

  void edit_subject(const Edit& edit, Index row) {
    const bool is_food = edit.subject.table == food_table.name();
    if (row >= (is_food ? settings.food_capacity : settings.capacity)) return;
    if (edit.kind == Edit::Kind::kMove) {
      const Pairs& position = is_food ? food.position : bodies.position;
      backend_.upload(position[0] + row, &edit.at.x, sizeof(float));
      backend_.upload(position[1] + row, &edit.at.y, sizeof(float));
    } else if (is_food) {
      backend_.fill(food.id + row, 0xFF, sizeof(uint64_t));
    } else {
      backend_.for_each("edit", settings.capacity, EraseBodies{undertaker(), {}, row});
    }
    if (is_food) food_hash.build(backend_, food);
  }

  /// A CPU visits vacant slots too, so as to vectorise. Births take the lowest free slots, so after
  /// a decline it can stop early.
  template <class... Rules>
  void each_slot(const char* stage, const Rules&... rules) {
    if constexpr (Backend::kOnHost) {
      for_each_in_turn(backend_, stage, slots_in_use_, rules...);
    } else {
      backend_.for_each(stage, settings.capacity,
                        IfAlive<InTurn<Rules...>>{view().vacant, {rules...}});
    }
  }

  template <class Rule>
  void each_listed(const char* stage, const Rule& rule) {
    backend_.for_each_counted(stage, listed_count.data(), settings.capacity,
                              Listed<Rule>{rule, listed.data()});
  }

  /// By place in the hash.
  template <class Rule>
  void each_food(const char* stage, const Rule& rule) {
    const PlaneView& plane = food_hash.view();
    backend_.for_each_counted(stage, plane.starts + plane.buckets, plane.capacity, rule);
  }

  void list_flagged(const char* stage_name) {
    const Device::Stage stage(backend_, stage_name);
    backend_.select(flags.data(), listed.data(), listed_count.data(), settings.capacity);
  }

  [[nodiscard]] Undertaker undertaker() const { return {view(), bodies, books.ledger}; }

  void take_steps(uint64_t steps) override {
    replay_steps(backend_, steps, [this] { take_step(); });
  }

  std::deque<TableData> save() override { return tables(); }
  void reread_scene() override { settings = read_settings<Settings>(scene()); }

  Backend& backend_;
  Totals totals_;
  Index slots_in_use_ = 0;  ///< When the step began.
};

template <class Backend>
std::unique_ptr<World> Kind::build(Backend& backend, const Snapshot& start) {
  return std::make_unique<Organisms<Backend>>(backend, start);
}

}  // namespace biotope::organisms
