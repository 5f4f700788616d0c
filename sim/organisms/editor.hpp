// The viewer's tools. What they add or take away goes through the ledger like everything else.
#pragma once

#include "sim/organisms/life.hpp"
#include "sim/organisms/mating.hpp"
#include "sim/organisms/streams.hpp"
#include "sim/view/display.hpp"

namespace biotope::organisms {

struct PlanStroke {
  Delivery* delivery;
  PlaneView plane;
  PondTotals books;
  Index amount;

  BIOTOPE_HD void operator()(Index /*only*/) const { delivery->admit(amount, plane, books); }
};

struct BrushFood {
  const Delivery* delivery;
  Food food;
  PlaneView plane;
  Settings settings;
  SpawnArea landing;
  FoodType type;
  uint64_t seed;
  uint64_t step;

  BIOTOPE_HD void operator()(Index nth) const {
    delivery->deliver(nth, food, plane, [&](Index item) {
      Random random(seed, step, food.id[item], kFoodSownStream);
      food.put(item, landing.point({settings.size}, random), type, settings.supply, step);
    });
  }
};

struct EraseFood {
  Food food;
  PlaneView plane;
  Disc disc;

  BIOTOPE_HD void operator()(Index place) const {
    if (disc.covers(plane.sites.position(place))) food.remove(plane, place);
  }
};

struct Remove : CloseAccounts {
  BIOTOPE_HD void operator()(Index slot) const { kill(slot, Death::kRemoved); }
};

template <class Backend>
struct Editor {
  Backend& backend;
  State& state;
  uint64_t step;

  /// Returns what the user should be told, if anything.
  std::string apply(const Edit& edit, Index row) {
    const Disc disc{Vec2(edit.at), max(edit.radius, 0.0F)};
    const bool inside = Bounds{state.settings.size}.covers(disc.centre);
    if (edit.kind == Edit::Kind::kBrush) {
      return inside && std::isfinite(disc.radius) ? brush(edit.brush, {disc, true}, edit.amount)
                                                  : "";
    }
    if (edit.kind == Edit::Kind::kErase) {
      remove(disc, kNoIndex);
      run_fused(backend,
                state.each_food("edit", EraseFood{state.food, state.food_hash.view(), disc}));
      state.food_hash.update(backend);
    } else if (edit.kind == Edit::Kind::kRemove || inside) {
      edit_subject(edit, row);
    }
    return "";
  }

 private:
  std::string brush(uint32_t which, SpawnArea landing, Index amount) {
    if (which >= kFoodTypes) {
      state.population.withdraw_claims();
      state.population.plan_births(backend, {.extra = min(amount, state.settings.capacity)});
      spawn_arrivals(backend, state, landing);
      return state.population.arrivals() < amount ? "the pond holds no more organisms: see capacity"
                                                  : "";
    }
    Delivery* delivery = state.delivery.data();
    const PlaneView& plane = state.food_hash.view();
    backend.for_each("edit", 1, PlanStroke{delivery, plane, state.books, amount});
    run_fused(backend, state.each_delivered(BrushFood{.delivery = delivery,
                                                      .food = state.food,
                                                      .plane = plane,
                                                      .settings = state.settings,
                                                      .landing = landing,
                                                      .type = FoodType(which),
                                                      .seed = state.seed,
                                                      .step = step}));
    state.food_hash.update(backend);
    return state.delivery.read().items < amount ? "the pond holds no more food: see food_capacity"
                                                : "";
  }

  void edit_subject(const Edit& edit, Index row) {
    const bool is_food = edit.subject.table == state.food_table.name();
    if (row >= (is_food ? state.settings.food_capacity : state.settings.capacity)) return;
    if (edit.kind == Edit::Kind::kMove) {
      const Pairs& position = is_food ? state.food.position : state.bodies.position;
      backend.upload(position[0] + row, &edit.at.x, sizeof(float));
      backend.upload(position[1] + row, &edit.at.y, sizeof(float));
    } else if (is_food) {
      backend.fill(state.food.id + row, 0xFF, sizeof(uint64_t));
    } else {
      remove({}, row);
    }
    if (is_food) state.food_hash.build(backend, state.food);
  }

  void remove(Disc disc, Index only) {
    state.population.for_each_chosen(backend, state.bodies.position, disc, only,
                                     Remove{{state.view(), state.bodies, state.books.ledger}});
  }
};

}  // namespace biotope::organisms
