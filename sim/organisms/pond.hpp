// What the device holds of the world.
#pragma once

#include "sim/core/contest.hpp"
#include "sim/organisms/food.hpp"

namespace biotope::organisms {

PopulationShape population_shape(const Settings& settings);

struct Pond {
  Pond(Device& device, const Snapshot& start);

  [[nodiscard]] std::deque<TableData> tables() const;
  [[nodiscard]] const PopulationView& view() const { return population.view(); }

  Settings settings;
  Population population;
  Bodies bodies;
  Brains brains;
  Table food_table;
  Food food;
  PlaneHash food_hash;
  Table books_table;
  Books books;
  Buffer<uint64_t> clock;  ///< The step.

  // None of the rest outlasts a step.
  Buffer<uint8_t> flags;
  Buffer<Index> listed;  ///< The living, and later the dying.
  Buffer<Index> listed_count;
  Buffer<float> asker_x;
  Buffer<float> asker_y;
  Buffer<Sighting> sightings;
  Contest contest;
  Buffer<Delivery> delivery;
  PlaneHash ready_hash;
  Buffer<Index> partners;
};

}  // namespace biotope::organisms
