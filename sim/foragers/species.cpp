#include "sim/foragers/species.hpp"

#include "sim/core/table_checks.hpp"

namespace biotope::foragers {
namespace {

PlaneHash hash_for(Device& device, Index capacity, Index items, const Settings& settings) {
  return {device, capacity, Vec2(settings.land.width),
          static_cast<float>(items) / PlaneHash::kItemsPerCell, PlaneHash::Upkeep::kUpdated};
}

/// A rock can push a body a little way off the map.
const TableData& on_the_map(const TableData& stored, const Settings& settings, float size) {
  const double furthest = 2.0 * (settings.land.width + size);
  check_range(stored, {"position"}, -furthest, furthest, 2);
  return stored;
}

}  // namespace

const Traits& traits_of(const Settings& settings, Diet diet) {
  return diet == Diet::kFood ? settings.creatures : settings.predators;
}

PopulationShape population_shape(const Settings& settings, Diet diet) {
  return {.name = diet == Diet::kFood ? "creatures" : "predators",
          .slots = traits_of(settings, diet).capacity,
          .causes = std::size(kDeathNames),
          .first_id = diet == Diet::kFood ? 0U : 1U,
          .id_step = settings.has_predators() ? 2U : 1U};
}

std::string brains_name(Diet diet) { return diet == Diet::kFood ? "brains" : "predator_brains"; }

Species::Species(Device& device, const Snapshot& start, const Settings& settings, Diet eats)
    : diet(eats),
      traits(traits_of(settings, diet)),
      population(device, start, population_shape(settings, diet)),
      bodies(Bodies::of(settings, traits, columns_of(population.table()))),
      brains(device, checked_table(start, brains_name(diet), slots()), traits.brain),
      hash(hash_for(device, slots(), slots(), settings)),
      contest(device, slots(),
              hunts() ? settings.creatures.capacity : settings.food + Settings::kSpareFood),
      meals(device, slots()),
      neighbours(device, slots()),
      predators(device, traits.wiring.predator != 0 ? slots() : 0),
      servings(device, slots()),
      touching(device, slots()),
      depths(device, slots()) {
  on_the_map(start.table(population.table().name()), settings, traits.body_size);
  if (!settings.reinforced()) return;
  traces.emplace(device, start.table(brains_name(diet)).column("traces"), traits.brain.weights);
}

void Species::save(std::deque<TableData>& tables) const {
  tables.push_back(brains.save(population.save(tables)));
  if (traces) traces->save(tables.back());
}

Food::Food(Device& device, const Snapshot& start, const Settings& settings)
    : table(device, on_the_map(checked_table(start, "food", settings.food + Settings::kSpareFood),
                               settings, 0)),
      view(FoodView::of(settings, columns_of(table))),
      hash(hash_for(device, table.capacity(), settings.food, settings)) {}

}  // namespace biotope::foragers
