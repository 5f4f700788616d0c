// What the device holds of the world, and what is worked out from it on the host.
#pragma once

#include "sim/core/canvas.hpp"
#include "sim/core/contest.hpp"
#include "sim/core/world.hpp"
#include "sim/organisms/survey.hpp"

namespace biotope::organisms {

PopulationShape population_shape(const Settings& settings);

struct Pond {
  Pond(Device& device, const Snapshot& start);

  [[nodiscard]] std::deque<TableData> tables() const;
  [[nodiscard]] Metrics metrics(const SurveyBodies::Result& sums,
                                const SurveyFood::Result& items) const;
  [[nodiscard]] Display describe() const;
  [[nodiscard]] Inspection inspect_organism(Device& device, Index slot) const;

  /// The water, the walls and the legend.
  void draw_scenery(Canvas& canvas) const;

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
  Buffer<Index> slots_in_use;
  Buffer<float> asker_x;
  Buffer<float> asker_y;
  Buffer<Sighting> sightings;
  Contest contest;
  Buffer<Delivery> delivery;
  PlaneHash ready_hash;
  Buffer<Index> partners;
};

}  // namespace biotope::organisms
