#include <fmt/format.h>

#include "sim/agents/brain_transfer.hpp"
#include "sim/organisms/state.hpp"
#include "sim/organisms/streams.hpp"

namespace biotope::organisms {
namespace {

// About what a slot takes besides its brain, and an item of food.
constexpr size_t kBodyBytes = Population::kBytes + 150;
constexpr size_t kFoodBytes = 80;

void add_organisms(Snapshot& snapshot, const Settings& settings, const EnergyLedger& ledger) {
  TableData& table = Population::add_tables(snapshot, population_shape(settings), settings.count);
  const Bodies bodies = Bodies::of(settings, new_columns_of(table));
  ColumnData& weights =
      Brains::add_table(snapshot, "brains", table, settings.brain).column("weights");
  for (Index slot = 0; slot < settings.count; ++slot) {
    Random random(snapshot.scene.seed, 0, slot, kBirthStream);
    bodies.start_life(slot, Bounds{settings.size}.point(random), settings, random);
    bodies.draw_genes(slot, settings.breeding.first_diet, random);
    randomise(settings.brain, Genome::in(weights, slot), settings.breeding.first_weights, random);
    ledger.book(kFromBirths, bodies.quanta[slot]);
  }
}

/// The founders take the genes and brains of another run's organisms, in turn.
void import_organisms(const Snapshot& run, const Settings& settings, Snapshot& snapshot) {
  const auto source = read_settings<Settings>(run.scene);
  const TableData& bodies = checked_table(run, "organisms", source.capacity);
  const TableData& brains = checked_table(run, "brains", source.capacity);
  transfer_brains(brains, {source.brain, source.agent_group()},
                  {settings.brain, settings.agent_group()}, settings.count,
                  snapshot.table("brains").column("weights"));
  const std::vector<Index> donors = donors_in(brains);
  for (const char* gene : kGeneNames) {
    check_range(bodies, {gene}, 0, 1);
    const auto theirs = bodies.column(gene).plane<float>();
    const auto ours = snapshot.table("organisms").column(gene).plane<float>();
    for (Index slot = 0; slot < settings.count; ++slot)
      ours[slot] = theirs[donors[slot % donors.size()]];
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
  const size_t body = 2 * kBodyBytes + (settings.predation.present ? Encounters::kBytes : 0);
  // While a world is built, the host holds each brain in two layouts besides.
  context.require_room(
      static_cast<double>(body + 3 * settings.brain.bytes()) * settings.capacity +
          static_cast<double>(kFoodBytes) * settings.food_capacity,
      fmt::format("{} organisms and {} food", settings.capacity, settings.food_capacity));
  Snapshot snapshot{scene};
  TableData books_table{"books", 1};
  const PondTotals books = PondTotals::of(new_columns_of(books_table));
  *books.next_food_id = settings.food;
  add_organisms(snapshot, settings, books.ledger);
  if (context.imported != nullptr) import_organisms(*context.imported, settings, snapshot);
  add_food(snapshot, settings);
  snapshot.tables.push_back(std::move(books_table));
  return snapshot;
}

std::vector<std::string> value_names(const ColumnShape& column) {
  if (column.name == "deaths") return {std::begin(kDeathNames), std::end(kDeathNames)};
  if (column.name == "meals") return {std::begin(kFoodTypeNames), std::end(kFoodTypeNames)};
  if (column.name == "meal_marks")
    return {"earlier all", "earlier rotten", "later all", "later rotten"};
  if (column.name != "energy_quanta") return {};
  std::vector<std::string> names;
  for (const std::string_view account : kAccountNames)
    names.emplace_back(account.substr(account.find('_') + 1));
  return names;
}

}  // namespace

constinit const WorldType kWorldType{
    .name = "organisms",
    .summary = "Bodies and brains evolve together, by diet and sex, in a walled pond",
    .declare = declare_settings<Settings>,
    .set_up = set_up,
    .value_names = value_names,
    .records_agents = true};

}  // namespace biotope::organisms
