#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/agents/brain_transfer.hpp"
#include "sim/agents/heredity.hpp"
#include "sim/foragers/state.hpp"
#include "sim/foragers/streams.hpp"

namespace biotope::foragers {
namespace {

/// A run says what its brains sensed. A CSV file does not, so its brains must have this scene's
/// shape.
void import_brains(const Snapshot& imported, const TableData& given, const Settings& settings,
                   Diet diet, ColumnData& weights) {
  const Traits& traits = traits_of(settings, diet);
  const NamedBrain ours{traits.brain, agent_group(settings, diet)};
  NamedBrain theirs = ours;
  if (!imported.scene.world.empty()) {
    const auto source = read_settings<Settings>(imported.scene);
    theirs = NamedBrain{traits_of(source, diet).brain, agent_group(source, diet)};
  } else if (const uint32_t width = given.column("weights").width; width != ours.shape.weights) {
    throw InputError(fmt::format(
        "the imported brains have {} weights each, and this scene's ({}) have {}; use the senses, "
        "`hidden` and `memory` of the scene that they came from, or give --from the run itself",
        width, fmt::join(ours.shape.widths, ours.shape.widths + ours.shape.layers + 1, "-"),
        ours.shape.weights));
  }
  transfer_brains(checked_table(imported, given.name, given.rows), theirs, ours, traits.count,
                  weights);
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
    bodies.inherit_barcode(slot, kNoIndex, 0, place);
    Random genes(snapshot.scene.seed, 0, ids[slot], kBrainStream);
    randomise(traits.brain, Genome::in(weights, slot), genes);
  }
  if (const TableData* given = imported != nullptr ? imported->find(brains.name) : nullptr) {
    import_brains(*imported, *given, settings, diet, weights);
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
          static_cast<double>(Food::kBytes) * settings.food +
          static_cast<double>(Scent::kCellBytes) * settings.scent.side * settings.scent.side,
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
  if (const Index side = settings.scent.side; side > 0)
    snapshot.add("scent", side * side).add<float>("level");
  return snapshot;
}

std::vector<std::string> value_names(const ColumnShape& column) {
  if (column.name == "deaths") return {"starved", "eaten", "removed"};
  return {};
}

}  // namespace

constinit const WorldType kWorldType{
    .name = "foragers",
    .summary = "Creatures with their own neural networks learn to find food",
    .declare = declare_settings<Settings>,
    .set_up = set_up,
    .value_names = value_names,
    .records_agents = true};

}  // namespace biotope::foragers
