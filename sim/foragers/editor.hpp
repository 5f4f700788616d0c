// What the editor's tools do.
#pragma once

#include "sim/foragers/feeding.hpp"
#include "sim/foragers/life.hpp"
#include "sim/view/display.hpp"

namespace biotope::foragers {

struct Remove {
  PopulationView population;

  BIOTOPE_HD void operator()(Index slot) const { population.kill(slot, Death::kRemoved); }
};

/// Lasting food reappears elsewhere, as if it had been eaten.
struct EraseFood {
  Regrow regrow;
  Disc disc;

  BIOTOPE_HD void operator()(Index item) const {
    if (disc.covers(regrow.food(item))) regrow(item);
  }
};

/// Claims that put the lowest reward first.
struct ClaimByWorst {
  PopulationView population;
  const float* reward;

  BIOTOPE_HD void operator()(Index slot) const {
    population.claims[slot] = population.alive(slot) ? claim_by(-reward[slot]) : kNoClaim;
  }
};

struct Place {
  Bodies bodies;
  Land land;
  float size;
  Vec2 to;

  BIOTOPE_HD void operator()(Index slot) const { bodies.stand(slot, land, size, to); }
};

/// Fills spare rows of the table, and returns false if they ran out. The hash must be built again.
bool scatter_food(Food& food, const Land& land, const Edit& stroke, uint64_t seed, uint64_t step);

template <class Backend>
struct Editor {
  Backend& backend;
  State& state;
  uint64_t step;

  /// Returns what the user should be told, if anything.
  std::string apply(const Edit& edit, Index row) {
    const Vec2 at(edit.at);
    if (!std::isfinite(at.x + at.y + edit.radius)) return "";
    if (edit.kind == Edit::Kind::kBrush) return state.land.bounds().covers(at) ? brush(edit) : "";
    Species& species = state.species_in(edit.subject.table);
    if (edit.kind == Edit::Kind::kErase) {
      erase({at, edit.radius}, edit.serial);
    } else if (edit.kind == Edit::Kind::kRemove) {
      for_agents(species, {}, row, Remove{species.view()});
    } else {
      for_agents(species, {}, row, Place{species.bodies, state.land, species.traits.body_size, at});
    }
    return "";
  }

 private:
  std::string brush(const Edit& edit) {
    if (edit.brush == 0) {
      const bool fits = scatter_food(state.food, state.land, edit, state.seed, step);
      state.food.hash.build(backend, state.food.view);
      return fits ? "" : "there is no room for more brushed food until some is eaten";
    }
    Species& species = state.species[edit.brush - 1];
    const Index wanted = min(edit.amount, species.slots());
    make_room(species, wanted);
    species.population.withdraw_claims();
    species.population.plan_births(backend, {.extra = wanted}, species.bodies.reward);
    spawn_arrivals(backend, state, species, {{Vec2(edit.at), edit.radius}, true});
    return "";
  }

  /// A thriving world is full, so the brush displaces those with the lowest reward.
  void make_room(Species& species, Index wanted) {
    const Index lacking = wanted - min(species.population.room(backend), wanted);
    if (lacking == 0) return;
    backend.for_each("edit", species.slots(), ClaimByWorst{species.view(), species.bodies.reward});
    species.population.rank_first(backend, lacking);
    backend.for_each("edit", lacking, Listed<Remove>{{species.view()}, species.view().ranked});
  }

  void erase(Disc disc, uint64_t serial) {
    for (const Species& species : state.species)
      for_agents(species, disc, kNoIndex, Remove{species.view()});
    // Each stroke has its own seed, or food would reappear where an earlier one had put it.
    Regrow elsewhere = Regrow::of(state);
    elsewhere.seed = ~elsewhere.seed - serial;
    backend.for_each("edit", state.food.table.capacity(), EraseFood{elsewhere, disc});
    state.food.hash.build(backend, state.food.view);
  }

  template <class Rule>
  void for_agents(const Species& species, Disc disc, Index only, const Rule& rule) {
    species.population.for_each_chosen(backend, species.bodies.position, disc, only, rule);
  }
};

}  // namespace biotope::foragers
