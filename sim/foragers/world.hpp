// The foragers world on any back end. Only the back ends' instantiations include this.
#pragma once

#include "sim/agents/controllable.hpp"
#include "sim/engine/registry.hpp"
#include "sim/foragers/collisions.hpp"
#include "sim/foragers/editor.hpp"
#include "sim/foragers/learning.hpp"
#include "sim/foragers/life.hpp"
#include "sim/foragers/metrics.hpp"
#include "sim/foragers/picture.hpp"
#include "sim/foragers/senses.hpp"

namespace biotope::foragers {

template <class Backend>
class Foragers final : public ControllableWorld<Backend> {
  using Base = ControllableWorld<Backend>;
  using Base::backend_;
  using Base::notify;
  using Base::scene;
  using Base::step;

 public:
  Foragers(Backend& backend, const Snapshot& start)
      : Base(backend, start), state_(backend, start), totals_(backend) {
    for (Species& species : state_.species) {
      species.hash.build(backend_, Locate{species.view().vacant, species.bodies.position});
    }
    state_.food.hash.build(backend_, state_.food.view);
    if constexpr (!Backend::kOnHost) {
      // Food that was eaten at many times may all be due at one.
      const Index items = state_.food.table.capacity();
      const size_t moves =
          state_.settings.regrowth > 0 ? items : min(items, state_.species.front().slots());
      state_.food.hash.add_overflow_lists(StepCounter::kUpkeepInterval * moves);
    }
  }

  Metrics measure() override { return foragers::measure(backend_, state_, totals_, step()); }
  Display display() override { return describe(state_.settings); }

  std::vector<Rows> shown_tables() override {
    std::vector<Rows> tables;
    tables.reserve(state_.species.size());
    for (const Species& species : state_.species) tables.push_back(species.population.rows());
    return tables;
  }

  void draw(Canvas& canvas) override { foragers::draw(backend_, canvas, state_, step()); }

  Inspection inspect(const Table& table, Index row) override {
    return inspect_brain(state_.species_in(table.name()), row);
  }

  void list_columns(std::vector<LiveColumn>& columns) override { state_.list(columns); }

  [[nodiscard]] std::vector<AgentGroup> agent_groups() const override {
    return state_.agent_groups();
  }

 private:
  void fill_brain_actions(size_t group, Control& control) override {
    const Species& species = state_.species[group];
    const BrainView brains = this->without_effect(species.brains.view(), control);
    think(backend_, brains, species.view().vacant);
    if (species.traces) run("learn", species, Explore{learner(species, brains)});
  }

  [[nodiscard]] const Table& table_of(size_t group) const override {
    return state_.species[group].population.table();
  }

  void report(size_t group, const Control& control) override {
    const Species& species = state_.species[group];
    this->fill(control, species.status(), species.brains.view().senses, state_.settings.rewards);
  }

  void take_steps(uint64_t steps) override {
    this->sense_and_respond(state_.step, steps, [this] { respond(); });
  }
  std::deque<TableData> save() override { return state_.save(); }
  void reread_scene() override { state_.reread(scene()); }
  void apply(const Edit& edit, Index row) override {
    notify(Editor<Backend>{backend_, state_, step()}.apply(edit, row));
  }

  /// Everything that a creature sees, eats or bumps into is where it was at the step's start.
  void sense() override {
    for (Species& species : state_.species) species.locate(backend_);
    for (Species& species : state_.species) {
      look(species);
      sense(species);
    }
  }

  void respond() {
    // Thinking sweeps the cache, so it comes after the hashes are done with, unless gifts need it.
    const bool gifts = state_.settings.social.commons;
    if (gifts) decide();
    for (Species& species : state_.species) find_contacts_and_bid(species);
    for (Species& species : state_.species) collide_and_feed(species);
    if (state_.settings.regrowth > 0) {
      const PlaneView& plane = state_.food.hash.view();
      backend_.for_each("food", plane.capacity,
                        Sprout{state_.food.view, plane, state_.step.data()});
    }
    if (state_.scent) renew_scent();
    if constexpr (Backend::kOnHost) state_.food.hash.update(backend_);
    if (!gifts) decide();
    for (Species& species : state_.species) {
      live_and_plan_births(species);
      spawn_arrivals(backend_, state_, species);
    }
  }

  /// Little food is eaten in a step, so a GPU leaves it in its place and sorts it only now and
  /// then.
  void upkeep() override {
    if constexpr (!Backend::kOnHost) state_.food.hash.update(backend_);
  }

  void renew_scent() {
    const ScentView& scent = state_.scent->view;
    const ScentSettings& settings = state_.settings.scent;
    const Species& markers = state_.species.front();
    run_fused(backend_, each("scent", scent.cells(), DiffuseScent{scent, settings}),
              each("scent", markers.slots(),
                   MarkGround{scent, markers.view().vacant, markers.bodies, settings.marks_below}));
    backend_.for_each("scent", scent.cells(), AddMarks{scent});
  }

  void look(Species& species) {
    const auto find = [&](const SearchTarget& what, Buffer<Neighbour>& nearest) {
      find_nearest(backend_, NearestSearch::by(species.hash.view(), what, nearest.data()));
    };
    const BrainLayout& layout = species.traits.layout;
    const float sight = state_.settings.social.sight;
    find(state_.diet_of(species), species.meals);
    if (layout.neighbour != 0 || state_.settings.sexual()) {
      find(species.as_target(sight), species.neighbours);
    }
    if (layout.predator != 0) find(state_.species.back().as_target(sight), species.predators);
  }

  void sense(Species& species) {
    const BrainLayout& layout = species.traits.layout;
    const SocialSettings& social = state_.settings.social;
    const Planes<float> senses = species.brains.view().senses;
    const PlaneView& plane = species.hash.view();
    const auto from = [&](uint32_t first) { return Pairs{{senses[first], senses.stride}}; };
    for_each_in_turn(backend_, "sense", species.slots(),
                     SenseSelfAndFood{species.bodies,
                                      senses,
                                      {species.meals.data(), from(BrainLayout::kFood),
                                       species.traits.distance_scale}},
                     Reach{species.view().vacant, species.meals.data(), species.bodies.digesting,
                           species.traits.eat_radius, species.contest.reaching()});
    if (layout.neighbour != 0) {
      run("sense", species,
          SenseSighting{species.neighbours.data(), from(layout.neighbour), social.sight});
    }
    if (layout.crowding != 0) {
      backend_.for_each_counted("sense", plane.starts + plane.buckets, species.slots(),
                                SenseCrowding{plane, social.crowd_radius, senses[layout.crowding]});
    }
    if (layout.predator != 0) {
      run("sense", species,
          SenseSighting{species.predators.data(), from(layout.predator), social.sight});
    }
    if (layout.slope != 0) {
      run("sense", species, SenseSlope{state_.land, species.bodies.position, from(layout.slope)});
    }
    if (layout.signal != 0) {
      run("sense", species,
          Hear{species.view().vacant, species.neighbours.data(), plane.sites.item,
               species.bodies.signal, social.mute, senses[layout.signal]});
    }
    if (layout.kinship != 0) {
      run("sense", species,
          SenseKinship{species.view().vacant, species.bodies, species.neighbours.data(),
                       plane.sites.item, senses[layout.kinship]});
    }
    if (layout.scent != 0) {
      run("sense", species,
          Smell{state_.scent->view, species.bodies.position, from(layout.scent),
                state_.settings.scent.smelt ? 1.0F : 0.0F});
    }
    const auto see = [&](const Species& seen, uint32_t first) {
      if (first == 0) return;
      backend_.for_each_counted(
          "sense", plane.starts + plane.buckets, species.slots(),
          Retina{plane, seen.hash.view(), social.sight, layout.sectors, from(first)});
    };
    see(species, layout.own_retina);
    see(state_.other_than(species), layout.other_retina);
  }

  void decide() {
    for (Species& species : state_.species) decide(species);
  }

  void decide(Species& species) {
    const BrainView& brains = species.brains.view();
    think(backend_, brains, species.view().vacant);
    if (species.traces) learn(backend_, learner(species, brains));
    this->override_actions(species.hunts() ? 1 : 0, species.status(), brains.actions);
    if (species.traits.layout.signal == 0) return;
    backend_.copy(species.bodies.signal, brains.actions[BrainLayout::kSignalAction],
                  species.slots() * sizeof(float));
  }

  [[nodiscard]] Learn learner(const Species& species, const BrainView& brains) const {
    return {species.view(),
            species.bodies,
            brains,
            species.traces ? species.traces->view() : TiledWeights{},
            state_.settings.learning,
            state_.seed,
            state_.step.data()};
  }

  [[nodiscard]] Collide collision_of(const Species& species) const {
    const Species& rivals = state_.other_than(species);
    return {ContactSet::of(species, species), ContactSet::of(species, rivals), species.bodies};
  }

  void find_contacts_and_bid(Species& species) {
    const Collide collision = collision_of(species);
    const PlaneView& plane = species.hash.view();
    const GatherDepth gather{plane.sites.item, species.bodies, species.depths.data()};
    const auto bids = species.contest.bids(backend_, species.meals.data());
    if constexpr (Backend::kOnHost) {
      run_fused(backend_, bids);
      const Device::ProfileScope stage(backend_, "collide");
      flag_contacts(backend_, collision.kin.search);
      if (collision.has_rivals()) flag_contacts(backend_, collision.rivals.search);
      species.touching.gather(backend_);
      run_fused(backend_, species.touching.each("collide", gather));
    } else {
      run_fused(backend_,
                each_counted("collide", plane.starts + plane.buckets, plane.capacity,
                             FindContacts{collision, gather}),
                bids);
    }
  }

  void collide_and_feed(Species& species) {
    const Traits& traits = species.traits;
    const ShareMeal serve{species.bodies,
                          traits.digestion,
                          species.servings.data(),
                          traits.layout.signal != 0
                              ? species.brains.view().actions[BrainLayout::kGiveAction]
                              : nullptr,
                          species.neighbours.data(),
                          species.hash.view().sites.item,
                          state_.settings.social,
                          species.view().id,
                          state_.seed,
                          state_.step.data()};
    const auto settle = [&](const auto& win) {
      run_fused(backend_, species.touching.each("collide", collision_of(species)),
                species.contest.awards(species.meals.data(), win));
    };
    if (species.hunts()) {
      const Species& prey = state_.species.front();
      settle(EatCreature{serve, prey.view(), prey.hash.view(), state_.settings.confusion});
    } else {
      settle(EatFood{serve, state_.food.hash.view(), Regrow::of(state_)});
    }
  }

  void live_and_plan_births(Species& species) {
    const PopulationView& population = species.view();
    const Bodies& bodies = species.bodies;
    const Index floor = species.traits.floor;
    const auto plan_births = [&](const auto& claiming) {
      species.population.plan_births(backend_, {.floor = floor},
                                     floor > 0 ? bodies.reward : nullptr, claiming,
                                     state_.step.ticking(!species.hunts()));
    };
    const auto move_and_live = [&](const auto& move) {
      const auto living =
          each_in_turn("live", species.slots(), move,
                       Live{bodies, species.traits, state_.settings.motion.dt, population.vacant,
                            species.servings.data(), population.claims},
                       Starve{population, bodies.health});
      if (!state_.settings.sexual()) return plan_births(living);
      run_fused(backend_, living);
      plan_births(
          each("live", species.slots(),
               RequireMate{population, species.neighbours.data(), species.hash.view().sites.item}));
    };
    const Pairs actions{species.brains.view().actions};
    if (state_.land.rocks > 0) {
      move_and_live(
          Move<true>{bodies, actions, state_.land, state_.settings.motion, species.traits});
    } else {
      move_and_live(
          Move<false>{bodies, actions, state_.land, state_.settings.motion, species.traits});
    }
  }

  template <class Rule>
  void run(const char* stage, const Species& species, const Rule& rule) {
    backend_.for_each(stage, species.slots(), rule);
  }

  State state_;
  Totals totals_;
};

}  // namespace biotope::foragers
