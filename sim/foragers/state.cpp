#include "sim/foragers/state.hpp"

#include "sim/engine/table_checks.hpp"

namespace biotope::foragers {
namespace {

PlaneHash hash_for(Device& device, Index capacity, Index items, const Settings& settings) {
  return {device, capacity, Vec2(settings.land.width),
          static_cast<float>(items) / PlaneHash::kItemsPerCell};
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
          .causes = static_cast<uint32_t>(Death::kCauses),
          .first_id = diet == Diet::kFood ? 0U : 1U,
          .id_step = settings.has_predators() ? 2U : 1U};
}

std::string brains_name(Diet diet) { return diet == Diet::kFood ? "brains" : "predator_brains"; }

AgentGroup agent_group(const Settings& settings, Diet diet) {
  const BrainLayout& layout = traits_of(settings, diet).layout;
  return {population_shape(settings, diet).name, layout.sense_names(), layout.action_names()};
}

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
      predators(device, traits.layout.predator != 0 ? slots() : 0),
      servings(device, slots()),
      touching(device, slots()),
      depths(device, slots()) {
  on_the_map(start.table(population.table().name()), settings, traits.body_size);
  if (!settings.reinforced()) return;
  traces.emplace(device, start.table(brains_name(diet)).column("traces"), traits.brain.weights);
}

Food::Food(Device& device, const Snapshot& start, const Settings& settings)
    : table(device, on_the_map(checked_table(start, "food", settings.food + Settings::kSpareFood),
                               settings, 0)),
      view(FoodView::of(settings, columns_of(table))),
      hash(hash_for(device, table.capacity(), settings.food, settings)) {}

State::State(Device& device, const Snapshot& start)
    : settings(read_settings<Settings>(start.scene)),
      seed(start.scene.seed),
      land_table(checked_table(start, "land", 1)),
      land{settings.land, land_table.column("seed").plane<uint32_t>()[0]},
      food(device, start, settings),
      step(device, start.clock.step) {
  species.emplace_back(device, start, settings, Diet::kFood);
  if (settings.has_predators()) species.emplace_back(device, start, settings, Diet::kCreatures);
  if (settings.scent.side > 0) scent.emplace(device, start, settings);
}

void State::reread(const Scene& scene) {
  settings = read_settings<Settings>(scene);
  seed = scene.seed;
  land = {settings.land, land.seed};
}

std::deque<TableData> State::save() const {
  std::deque<TableData> tables;
  for (const Species& one : species) {
    tables.push_back(one.brains.save(one.population.save(tables)));
    if (one.traces) one.traces->save(tables.back());
  }
  tables.push_back(food.table.download());
  tables.push_back(land_table);
  if (scent) tables.push_back(scent->table.download());
  return tables;
}

std::vector<AgentGroup> State::agent_groups() const {
  std::vector<AgentGroup> groups;
  groups.reserve(species.size());
  for (const Species& one : species) groups.push_back(agent_group(settings, one.diet));
  return groups;
}

void State::list(std::vector<LiveColumn>& columns) const {
  for (const Species& one : species) {
    one.population.list(columns);
    one.brains.list(one.population.table(), columns);
    if (one.traces) columns.push_back(one.traces->live(brains_name(one.diet), one.slots()));
  }
  food.table.list(food.table.capacity(), columns);
  if (scent) scent->table.list(scent->view.cells(), columns);
}

}  // namespace biotope::foragers
