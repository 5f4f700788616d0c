#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/organisms/state.hpp"
#include "sim/organisms/streams.hpp"

namespace biotope::organisms {
namespace {

// About what a slot takes besides its brain, and an item of food.
constexpr size_t kBodyBytes = Population::kBytes + 150;
constexpr size_t kFoodBytes = 80;

void add_organisms(Snapshot& snapshot, const Settings& settings, const EnergyLedger& ledger) {
  TableData& table = Population::add_tables(snapshot, population_shape(settings), settings.count);
  const Bodies bodies = Bodies::of(new_columns_of(table));
  ColumnData& weights =
      Brains::add_table(snapshot, "brains", table, settings.brain).column("weights");
  for (Index slot = 0; slot < settings.count; ++slot) {
    Random random(snapshot.scene.seed, 0, slot, kBirthStream);
    bodies.start_life(slot, Bounds{settings.size}.point(random), settings, random);
    bodies.draw_genes(slot, random);
    randomise(settings.brain, Genome::in(weights, slot), settings.breeding.first_weights, random);
    ledger.book(kFromBirths, bodies.quanta[slot]);
  }
}

/// In the proportions of the supply.
void add_food(Snapshot& snapshot, const Settings& settings) {
  TableData& table = snapshot.add("food", settings.food_capacity);
  const Food food = Food::of(new_columns_of(table));
  table.column("type").labels.assign(std::begin(kFoodTypeNames), std::end(kFoodTypeNames));
  std::fill_n(food.id, table.rows, kNoId<uint64_t>);
  const Supply& supply = settings.supply;
  for (Index item = 0; item < settings.food; ++item) {
    Random random(snapshot.scene.seed, 0, item, kFoodSownStream);
    const bool carrion = random.uniform() * (supply.plants + supply.carrion) < supply.carrion;
    food.id[item] = item;
    food.sow(item, carrion ? kMeat : kPlant, settings, 0, random);
  }
}

Snapshot set_up(const Scene& scene, SetUp& context) {
  const auto settings = read_settings<Settings>(scene);
  if (context.imported != nullptr) {
    throw InputError("the organisms world cannot start `from` a file; run a checkpoint instead");
  }
  // While a world is built, the host holds each brain in two layouts besides.
  context.require_room(
      static_cast<double>(2 * kBodyBytes + 3 * settings.brain.bytes()) * settings.capacity +
          static_cast<double>(kFoodBytes) * settings.food_capacity,
      fmt::format("{} organisms and {} food", settings.capacity, settings.food_capacity));
  Snapshot snapshot{scene};
  TableData books_table{"books", 1};
  const PondTotals books = PondTotals::of(new_columns_of(books_table));
  *books.next_food_id = settings.food;
  add_organisms(snapshot, settings, books.ledger);
  add_food(snapshot, settings);
  snapshot.tables.push_back(std::move(books_table));
  return snapshot;
}

}  // namespace

constinit const WorldType kWorldType{
    "organisms", "Bodies and brains evolve together, by diet and sex, in a walled pond",
    declare_settings<Settings>, set_up};

}  // namespace biotope::organisms
