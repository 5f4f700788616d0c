#include "sim/organisms/state.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/engine/table_checks.hpp"

namespace biotope::organisms {
namespace {

/// Few organisms are ready to mate at once, so their hash needs few cells.
constexpr float kSlotsPerReadyCell = 16;

/// Cells just wider than anyone sees, so that the nine around an organism hold all its food.
float food_cells(const Settings& settings) {
  const float cell = 1.01F * settings.furthest_food();
  const float fitting = std::floor(settings.size.x / cell) * std::floor(settings.size.y / cell);
  return std::min(fitting, static_cast<float>(settings.food_capacity));
}

void check_ranges(const Snapshot& start, const Settings& settings) {
  const TableData& bodies = start.table("organisms");
  for (const TableData* table : {&bodies, &start.table("food")}) {
    check_range(*table, {"position"}, 0, 2.0 * std::max(settings.size.x, settings.size.y));
  }
  check_range(bodies, {"facing"}, -1.1, 1.1);
  for (const char* gene : kGeneNames) check_range(bodies, {gene}, 0, 1);
  check_range(bodies, {"energy_quanta", "upkeep_quanta", "wall_quanta"}, 0, kMostTally);
  check_range(start.table("books"), {"next_food_id", "food_refused", "meals", "meal_marks"}, 0,
              kMostTally);
}

const TableData& checked_food(const Snapshot& start, const Settings& settings) {
  const TableData& food = checked_table(start, "food", settings.food_capacity);
  if (std::ranges::max(food.column("type").plane<uint32_t>()) >= kFoodTypes) {
    throw InputError("the stored food has a type that is not plant, meat or rotten");
  }
  return food;
}

const Snapshot& checked_energies(const Snapshot& start) {
  for (const char* name : {"energy_quanta", "upkeep_quanta", "wall_quanta"}) {
    const auto values = start.table("organisms").column(name).plane<Quanta>();
    if (!std::ranges::all_of(values, [](Quanta x) { return x >= 0 && x < kMostQuanta; })) {
      throw InputError(fmt::format("the stored column '{}' is negative or far too large", name));
    }
  }
  return start;
}

}  // namespace

PopulationShape population_shape(const Settings& settings) {
  return {"organisms", settings.capacity, static_cast<uint32_t>(causes_of_death(settings).size())};
}

State::State(Device& device, const Snapshot& start)
    : settings(read_settings<Settings>(start.scene)),
      population(device, checked_energies(start), population_shape(settings)),
      bodies(Bodies::of(settings, columns_of(population.table()))),
      brains(device, checked_table(start, "brains", settings.capacity), settings.brain),
      food_table(device, checked_food(start, settings)),
      food(Food::of(columns_of(food_table))),
      food_hash(device, settings.food_capacity, settings.size, food_cells(settings)),
      books_table(device, checked_table(start, "books", 1)),
      books(PondTotals::of(columns_of(books_table))),
      seed(start.scene.seed),
      step(device, start.clock.step),
      flags(device, settings.capacity),
      listed(device, settings.capacity),
      listed_count(device, 1),
      query_x(device, settings.capacity),
      query_y(device, settings.capacity),
      nearest(device, settings.capacity),
      contest(device, settings.capacity, settings.food_capacity),
      delivery(device, 1),
      ready_hash(device, settings.capacity, settings.size,
                 static_cast<float>(settings.capacity) / kSlotsPerReadyCell),
      partners(device, settings.capacity) {
  check_ranges(start, settings);
  if (settings.predation.present) encounters.emplace(device, settings);
}

std::deque<TableData> State::save() const {
  std::deque<TableData> tables;
  tables.push_back(brains.save(population.save(tables)));
  tables.push_back(food_table.download());
  tables.push_back(books_table.download());
  return tables;
}

void State::list(std::vector<LiveColumn>& columns) const {
  population.list(columns);
  brains.list(population.table(), columns);
  food_table.list(settings.food_capacity, columns);
  books_table.list(1, columns);
}

}  // namespace biotope::organisms
