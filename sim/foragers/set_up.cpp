#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/agents/heredity.hpp"
#include "sim/foragers/state.hpp"
#include "sim/foragers/streams.hpp"

namespace biotope::foragers {
namespace {

/// Gives the founders the imported brains, in turn.
void copy_brains(const TableData& imported, const Traits& traits, ColumnData& weights) {
  const ColumnData& source = imported.column("weights");
  if (source.width != traits.brain.weights) {
    throw InputError(fmt::format(
        "the imported brains have {} weights each, and this scene's ({}) have {}; use the senses, "
        "`hidden` and `memory` of the scene that they came from",
        source.width,
        fmt::join(traits.brain.widths, traits.brain.widths + traits.brain.layers + 1, "-"),
        traits.brain.weights));
  }
  const std::vector<Index> rows = imported.rows_by_id();
  if (rows.empty()) {
    throw InputError(fmt::format("the imported table '{}' has no living brains", imported.name));
  }
  for (uint32_t weight = 0; weight < source.width; ++weight) {
    const auto from = source.plane<float>(weight);
    const auto to = weights.plane<float>(weight);
    for (Index slot = 0; slot < traits.count; ++slot) to[slot] = from[rows[slot % rows.size()]];
  }
}

void add_species(Snapshot& snapshot, const Settings& settings, const Land& land, Diet diet,
                 const Snapshot* imported) {
  const Traits& traits = traits_of(settings, diet);
  TableData& agents =
      Population::add_tables(snapshot, population_shape(settings, diet), traits.count);
  const Bodies bodies = Bodies::of(settings, traits, new_columns_of(agents));
  TableData& brains = Brains::add_table(snapshot, brains_name(diet), agents, traits.brain);
  if (settings.reinforced()) brains.add<float>("traces", traits.brain.weights);
  ColumnData& weights = brains.column("weights");
  const auto ids = agents.column("id").plane<uint64_t>();
  for (Index slot = 0; slot < traits.count; ++slot) {
    Random place(snapshot.scene.seed, 0, ids[slot], kCreaturePlaceStream);
    bodies.stand(slot, land, traits.body_size, land.bounds().point(place));
    bodies.start_life(slot, settings.breeding.hunger, place);
    Random genes(snapshot.scene.seed, 0, ids[slot], kBrainStream);
    randomise(traits.brain, Genome::in(weights, slot), genes);
  }
  if (const TableData* given = imported != nullptr ? imported->find(brains.name) : nullptr) {
    copy_brains(checked_table(*imported, given->name, given->rows), traits, weights);
  }
}

void add_food(Snapshot& snapshot, const Settings& settings, const Land& land) {
  TableData& table = snapshot.add("food", settings.food + Settings::kSpareFood);
  const FoodView food = FoodView::of(settings, new_columns_of(table));
  std::fill_n(food.id, table.rows, kNoId<uint32_t>);
  for (Index item = 0; item < settings.food; ++item) {
    Random random(snapshot.scene.seed, 0, item, kFoodPlaceStream);
    food.id[item] = item;
    food.position.put(item, land.place_for_food(0, random));
  }
}

double bytes_of(const Settings& settings, const Traits& traits) {
  // While a world is built, the host holds each brain in two layouts besides.
  const size_t brain = traits.brain.bytes() * (settings.reinforced() ? 2 : 1);
  return traits.capacity * static_cast<double>(2 * Species::kBytes + 3 * brain);
}

Snapshot set_up(const Scene& scene, SetUp& context) {
  const auto settings = read_settings<Settings>(scene);
  context.require_room(
      bytes_of(settings, settings.creatures) + bytes_of(settings, settings.predators) +
          static_cast<double>(Food::kBytes) * settings.food,
      fmt::format("{} creatures and {} food",
                  settings.creatures.capacity + settings.predators.capacity, settings.food));
  // The land has a seed of its own, so that forking a run does not move the hills.
  const Land land{settings.land, Random(scene.seed, 0, 0, kLandStream).word()};
  Snapshot snapshot{scene};
  add_species(snapshot, settings, land, Diet::kFood, context.imported);
  if (settings.has_predators()) {
    add_species(snapshot, settings, land, Diet::kCreatures, context.imported);
  }
  add_food(snapshot, settings, land);
  snapshot.add("land", 1).add<uint32_t>("seed").plane<uint32_t>()[0] = land.seed;
  return snapshot;
}

}  // namespace

constinit const WorldType kWorldType{"foragers",
                                     "Creatures with their own neural networks learn to find food",
                                     declare_settings<Settings>, set_up};

}  // namespace biotope::foragers
