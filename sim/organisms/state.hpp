// What the device holds of the world.
#pragma once

#include <optional>

#include "sim/agents/contest.hpp"
#include "sim/engine/step_counter.hpp"
#include "sim/organisms/food.hpp"
#include "sim/organisms/predation.hpp"

namespace biotope::organisms {

PopulationShape population_shape(const Settings& settings);

struct OrganismStatus {
  const uint64_t* id;
  const float* energy;

  BIOTOPE_HD AgentStatus operator()(Index slot) const { return {id[slot], {energy[slot], 0}}; }
};

struct State {
  State(Device& device, const Snapshot& start);

  [[nodiscard]] std::deque<TableData> save() const;
  void list(std::vector<LiveColumn>& columns) const;
  [[nodiscard]] const PopulationView& view() const { return population.view(); }
  [[nodiscard]] OrganismStatus status() const { return {view().id, bodies.energy}; }

  /// Calls `rule(place)` for each item of food, by its place in the hash.
  template <class Rule>
  [[nodiscard]] EachCounted<Rule> each_food(const char* stage, const Rule& rule) const {
    const PlaneView& plane = food_hash.view();
    return each_counted(stage, plane.starts + plane.buckets, plane.capacity, rule);
  }

  /// Calls `rule(nth)` for each item of the planned delivery. The hash must then be updated.
  template <class Rule>
  [[nodiscard]] EachCounted<Rule> each_delivered(const Rule& rule) const {
    return each_counted("food", &delivery.data()->items, settings.food_capacity, rule);
  }

  Settings settings;
  Population population;
  Bodies bodies;
  Brains brains;
  Table food_table;
  Food food;
  PlaneHash food_hash;
  Table books_table;
  PondTotals books;
  uint64_t seed;
  StepCounter step;

  // None of the rest outlasts a step.
  Buffer<uint8_t> flags;
  Buffer<Index> listed;  ///< The living, and later the dying.
  Buffer<Index> listed_count;
  Buffer<float> query_x;
  Buffer<float> query_y;
  Buffer<Neighbour> nearest;
  Contest contest;
  Buffer<Delivery> delivery;
  PlaneHash ready_hash;
  Buffer<Index> partners;
  std::optional<Encounters> encounters;
};

}  // namespace biotope::organisms
