// The foragers world on any back end. Only the back ends' instantiations include this.
#pragma once

#include "sim/core/paint.hpp"
#include "sim/core/stepping.hpp"
#include "sim/foragers/collisions.hpp"
#include "sim/foragers/edits.hpp"
#include "sim/foragers/kind.hpp"
#include "sim/foragers/learning.hpp"
#include "sim/foragers/life.hpp"
#include "sim/foragers/picture.hpp"
#include "sim/foragers/senses.hpp"
#include "sim/foragers/survey.hpp"

namespace biotope::foragers {

template <class Backend>
class Foragers final : public World {
 public:
  Foragers(Backend& backend, const Snapshot& start)
      : World(backend, start),
        backend_(backend),
        settings_(read_settings<Settings>(start.scene)),
        land_table_(checked_table(start, "land", 1)),
        land_{settings_.land, land_table_.column("seed").template plane<uint32_t>()[0]},
        food_(backend, start, settings_),
        step_(backend, 1),
        totals_(backend) {
    species_.emplace_back(backend, start, settings_, Diet::kFood);
    if (settings_.has_predators()) {
      species_.emplace_back(backend, start, settings_, Diet::kCreatures);
    }
    step_.write(step());
    for (Species& species : species_) species.hash.build(backend_, locator(species));
    food_.hash.build(backend_, food_.view);
  }

  Metrics measure() override {
    Metrics metrics;
    for (Species& species : species_) locate(species);
    for (const Species& species : species_) {
      const float sight = settings_.society.sight;
      const Survey survey{
          species.view(),   species.bodies,         species.traits.wiring,          land_,
          diet_of(species), quarry(species, sight), quarry(species_.back(), sight), step()};
      add_metrics(
          metrics, settings_, species, totals_(backend_, species.slots(), survey),
          genetic_diversity(backend_, totals_, species.brains.view(), species.view().vacant));
    }
    return metrics;
  }

  Display display() override { return describe(settings_); }

  std::vector<Rows> shown_tables() override {
    std::vector<Rows> tables;
    tables.reserve(species_.size());
    for (const Species& species : species_) tables.push_back(rows_of(species));
    return tables;
  }

  void draw(Canvas& canvas) override {
    const HeightField field = ground_field(land_);
    paint(backend_, canvas, field,
          DrawGround{land_, land_.drift(step()), land_.width / static_cast<float>(field.rows - 1)});
    const auto plots = static_cast<Index>(land_.rocks > 0 ? land_.plots() * land_.plots() : 0);
    paint(backend_, canvas, Batch{{nullptr, plots}}, DrawRock{land_});
    paint(backend_, canvas, Batch{{nullptr, food_.table.capacity()}},
          DrawFood{food_.view, land_, settings_.creatures.body_size / 5});
    const bool by_lineage = canvas.colouring() == "lineage";
    for (const Species& species : species_) {
      const float size = species.traits.body_size;
      const Colour colour = species.hunts() ? rgb(kPredatorColour) : rgb(kCreatureColour);
      paint(backend_, canvas, Batch{rows_of(species)},
            DrawBody{species.view(), species.bodies, size, colour, by_lineage && !species.hunts()});
      paint(backend_, canvas, Batch{rows_of(species), Finish::kSolid, true},
            DrawTail{species.view(), species.bodies, size});
    }
    canvas.explain(legend(settings_, by_lineage));
    if (!canvas.look().hash) return;
    locate(species_.front());
    const PlaneView& plane = species_.front().hash.view();
    paint(backend_, canvas, Batch{{nullptr, plane.buckets}, Finish::kOutline},
          DrawCell{plane, land_});
  }

  Inspection inspect(const Table& table, Index row) override {
    return inspect_brain(species_named(table.name()), row);
  }

  void edit(const Edit& edit, Index row) override {
    const Vec2 at(edit.at);
    if (!std::isfinite(at.x + at.y + edit.radius)) return;
    if (edit.kind == Edit::Kind::kBrush) {
      if (land_.bounds().covers(at)) dab(edit);
    } else if (edit.kind == Edit::Kind::kErase) {
      erase(edit);
    } else if (Species& species = species_named(edit.subject.table); row < species.slots()) {
      backend_.for_each(
          "edit", 1,
          MoveOrRemove{species.view(), species.bodies, land_, species.traits.body_size, row,
                       edit.kind == Edit::Kind::kRemove, at});
    }
  }

 private:
  /// Everything that a creature sees, eats or bumps into is where it was at the step's start.
  void take_step() {
    for (Species& species : species_) locate(species);
    for (Species& species : species_) {
      look(species);
      sense(species);
    }
    collide();
    // Thinking sweeps the cache, so it comes after the hashes are done with, unless gifts need it.
    const bool gifts = settings_.society.commons;
    if (gifts) decide();
    for (Species& species : species_) feed(species);
    food_.hash.update(backend_);
    if (!gifts) decide();
    backend_.for_each("tick", 1, Tick{step_.data()});
    for (Species& species : species_) {
      live(species);
      admit(species, {.floor = species.traits.floor});
    }
  }

  static Locate locator(const Species& species) {
    return {species.view().vacant, species.bodies.position};
  }

  void locate(Species& species) { species.hash.refresh(backend_, locator(species)); }

  void look(Species& species) {
    const auto find = [&](const Quarry& what, Buffer<Sighting>& sightings) {
      backend_.find_nearest(NearestSearch::by(species.hash.view(), what, sightings.data()));
    };
    const Wiring& wiring = species.traits.wiring;
    const float sight = settings_.society.sight;
    find(diet_of(species), species.meals);
    if (wiring.neighbour != 0 || settings_.sexual()) {
      find(quarry(species, sight), species.neighbours);
    }
    if (wiring.predator != 0) find(quarry(species_.back(), sight), species.predators);
  }

  void sense(Species& species) {
    const Wiring& wiring = species.traits.wiring;
    const Society& society = settings_.society;
    const Planes<float> senses = species.brains.view().senses;
    const PlaneView& plane = species.hash.view();
    const auto from = [&](uint32_t first) { return Pairs{{senses[first], senses.stride}}; };
    for_each_in_turn(backend_, "sense", species.slots(),
                     SenseSelfAndFood{species.bodies,
                                      senses,
                                      {species.meals.data(), from(Wiring::kFood),
                                       species.traits.distance_scale}},
                     Reach{species.view().vacant, species.meals.data(), species.bodies.digesting,
                           species.traits.eat_radius, species.contest.reaching()});
    if (wiring.neighbour != 0) {
      run("sense", species,
          SenseSighting{species.neighbours.data(), from(wiring.neighbour), society.sight});
    }
    if (wiring.crowding != 0) {
      backend_.for_each_counted(
          "sense", plane.starts + plane.buckets, species.slots(),
          SenseCrowding{plane, society.crowd_radius, senses[wiring.crowding]});
    }
    if (wiring.predator != 0) {
      run("sense", species,
          SenseSighting{species.predators.data(), from(wiring.predator), society.sight});
    }
    if (wiring.slope != 0) {
      run("sense", species, SenseSlope{land_, species.bodies.position, from(wiring.slope)});
    }
    if (wiring.signal != 0) {
      run("sense", species,
          Hear{species.view().vacant, species.neighbours.data(), plane.sites.item,
               species.bodies.signal, society.mute, senses[wiring.signal]});
    }
  }

  void decide() {
    for (Species& species : species_) decide(species);
  }

  void decide(Species& species) {
    const BrainView& brains = species.brains.view();
    backend_.think(brains, species.view().vacant);
    if (species.traces) {
      const Learn rule{species.view(),     species.bodies, brains,      species.traces->view(),
                       settings_.learning, scene().seed,   step_.data()};
      if constexpr (Backend::kOnHost) {
        run("learn", species, rule);
      } else {
        learn(backend_, rule);
      }
    }
    if (species.traits.wiring.signal == 0) return;
    backend_.copy(species.bodies.signal, brains.actions[Wiring::kSignalAction],
                  species.slots() * sizeof(float));
  }

  void feed(Species& species) {
    const Traits& traits = species.traits;
    const Serve serve{
        species.bodies,
        traits.digestion,
        species.servings.data(),
        traits.wiring.signal != 0 ? species.brains.view().actions[Wiring::kGiveAction] : nullptr,
        species.neighbours.data(),
        species.hash.view().sites.item,
        settings_.society.gift_reach};
    const auto settle = [&](const auto& win) {
      species.contest.settle(backend_, species.meals.data(), win);
    };
    if (species.hunts()) {
      const Species& prey = species_.front();
      settle(EatCreature{serve, prey.view(), prey.hash.view().sites.item});
    } else {
      settle(EatFood{serve, food_.hash.view(), regrow()});
    }
  }

  void collide() {
    const Device::Stage stage(backend_, "collide");
    for (Species& species : species_) {
      for (const Species& others : species_) {
        backend_.flag_contacts(Meeting::of(species, others).search);
      }
      species.touching.gather(backend_);
      species.touching.for_each(
          backend_, "collide",
          GatherDepth{species.hash.view().sites.item, species.bodies, species.depths.data()});
    }
    for (const Species& species : species_) {
      const Species& rivals = species.hunts() ? species_.front() : species_.back();
      species.touching.for_each(
          backend_, "collide",
          Collide{Meeting::of(species, species), Meeting::of(species, rivals), species.bodies});
    }
  }

  void live(Species& species) {
    const PopulationView& population = species.view();
    const Bodies& bodies = species.bodies;
    const Pairs actions{species.brains.view().actions};
    const auto move_and_live = [&](const auto& move) {
      for_each_in_turn(backend_, "live", species.slots(), move,
                       Live{bodies, species.traits, settings_.motion.dt, population.vacant,
                            species.servings.data(), population.claims},
                       Starve{population, bodies.health});
    };
    if (land_.rocks > 0) {
      move_and_live(Move<true>{bodies, actions, land_, settings_.motion, species.traits});
    } else {
      move_and_live(Move<false>{bodies, actions, land_, settings_.motion, species.traits});
    }
    if (!settings_.sexual()) return;
    run("live", species,
        RequireMate{population, species.neighbours.data(), species.hash.view().sites.item});
  }

  void admit(Species& species, Newcomers newcomers, Landing landing = {}) {
    species.population.plan_intake(backend_, newcomers);
    if (newcomers.floor + newcomers.extra > 0) {
      species.population.choose_model(backend_, species.bodies.reward);
    }
    species.population.for_each_arrival(
        backend_, Arrive{species.view(), species.bodies, species.brains.view(),
                         species.traces ? species.traces->view() : TiledWeights{}, species.traits,
                         settings_.breeding, land_, landing, species.neighbours.data(),
                         species.hash.view().sites.item, scene().seed, step_.data()});
  }

  void dab(const Edit& edit) {
    if (edit.brush == 0) {
      if (!scatter_food(food_, land_, edit, scene().seed, step())) {
        notify("there is no room for more brushed food until some is eaten");
      }
      food_.hash.build(backend_, food_.view);
    } else if (edit.brush <= species_.size()) {
      Species& species = species_[edit.brush - 1];
      const Index wanted = lesser(edit.amount, species.slots());
      make_room(species, wanted);
      species.population.withdraw_claims();
      admit(species, {.extra = wanted}, {{Vec2(edit.at), edit.radius}, true});
    }
  }

  /// A thriving world is full, so the brush displaces those with the lowest reward.
  void make_room(Species& species, Index wanted) {
    const Index lacking = wanted - lesser(species.population.room(backend_), wanted);
    if (lacking == 0) return;
    run("edit", species, ClaimByWorst{species.view(), species.bodies.reward});
    species.population.rank_first(backend_, lacking);
    backend_.for_each("edit", lacking, Displace{species.view()});
  }

  void erase(const Edit& edit) {
    const Disc disc{Vec2(edit.at), edit.radius};
    for (const Species& species : species_) {
      run("edit", species, EraseBodies{species.view(), species.bodies.position, disc});
    }
    // Each dab has its own stream, or food would reappear where an earlier one had put it.
    Regrow elsewhere = regrow();
    elsewhere.seed = ~elsewhere.seed - edit.serial;
    backend_.for_each("edit", food_.table.capacity(), EraseFood{elsewhere, disc});
    food_.hash.build(backend_, food_.view);
  }

  template <class Rule>
  void run(const char* stage, const Species& species, const Rule& rule) {
    backend_.for_each(stage, species.slots(), rule);
  }

  static Rows rows_of(const Species& species) {
    return {&species.population.table(), species.slots()};
  }

  static Quarry quarry(const Species& species, float reach) {
    return {species.hash.view(), reach, species.view().id};
  }

  [[nodiscard]] Quarry diet_of(const Species& species) const {
    return species.hunts() ? quarry(species_.front(), kNowhere) : Quarry{food_.hash.view()};
  }

  [[nodiscard]] Regrow regrow() const { return {food_.view, land_, scene().seed, step_.data()}; }

  Species& species_named(const std::string& table) {
    return species_.back().population.table().name() == table ? species_.back() : species_.front();
  }

  void take_steps(uint64_t steps) override {
    replay_steps(backend_, steps, [this] { take_step(); });
  }

  std::deque<TableData> save() override {
    std::deque<TableData> tables;
    for (const Species& species : species_) species.save(tables);
    tables.push_back(food_.table.download());
    tables.push_back(land_table_);
    return tables;
  }

  void reread_scene() override {
    settings_ = read_settings<Settings>(scene());
    land_ = {settings_.land, land_.seed};
  }

  Backend& backend_;
  Settings settings_;
  TableData land_table_;
  Land land_;
  std::deque<Species> species_;  ///< The creatures, and then any predators.
  Food food_;
  Buffer<uint64_t> step_;
  Totals totals_;
};

template <class Backend>
std::unique_ptr<World> Kind::build(Backend& backend, const Snapshot& start) {
  return std::make_unique<Foragers<Backend>>(backend, start);
}

}  // namespace biotope::foragers
