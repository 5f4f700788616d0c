#include "sim/organisms/pond.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/table_checks.hpp"
#include "sim/organisms/picture.hpp"

namespace biotope::organisms {
namespace {

/// Few organisms are ready to mate at once, so their hash needs few cells.
constexpr float kSlotsPerReadyCell = 16;

auto columns_of(const Table& table) {
  return [&table]<class T>(const char* name, uint32_t width, T) {
    return table.planes<T>(name, width);
  };
}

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
  check_range(start.table("books"), {"next_food_id", "food_refused", "meals", "meal_marks"}, 0,
              kMostTally);
}

const TableData& checked_food(const Snapshot& start, const Settings& settings) {
  const TableData& food = checked_table(start, "food", settings.food_capacity);
  if (std::ranges::max(food.column("type").plane<uint32_t>()) >= kFares) {
    throw InputError("the stored food has a type that is not plant, meat or rotten");
  }
  return food;
}

const Snapshot& checked_energies(const Snapshot& start) {
  for (const char* name : {"energy", "upkeep_paid", "walls_paid"}) {
    const auto values = start.table("organisms").column(name).plane<double>();
    if (!std::ranges::all_of(values, [](double x) { return x >= 0 && x < 0x1p43; })) {
      throw InputError(fmt::format("the stored column '{}' is negative or far too large", name));
    }
  }
  return start;
}

void add_ledger(Metrics& metrics, const SurveyBodies::Result& sums, const ColumnData& quanta) {
  metrics.push_back({"energy", sums.of[SurveyBodies::kEnergy]});
  for (uint32_t account = 0; account < kAccounts; ++account) {
    double energy = static_cast<double>(quanta.plane<uint64_t>(account)[0]) / kQuanta;
    if (account == kToUpkeep) energy += sums.of[SurveyBodies::kUpkeepPaid];
    if (account == kToWalls) energy += sums.of[SurveyBodies::kWallsPaid];
    metrics.push_back({kAccountNames[account], energy});
  }
}

}  // namespace

PopulationShape population_shape(const Settings& settings) {
  return {"organisms", settings.capacity, std::size(kDeathNames)};
}

Pond::Pond(Device& device, const Snapshot& start)
    : settings(read_settings<Settings>(start.scene)),
      population(device, checked_energies(start), population_shape(settings)),
      bodies(Bodies::of(columns_of(population.table()))),
      brains(device, checked_table(start, "brains", settings.capacity), settings.brain),
      food_table(device, checked_food(start, settings)),
      food(Food::of(columns_of(food_table))),
      food_hash(device, settings.food_capacity, settings.size, food_cells(settings),
                PlaneHash::Upkeep::kUpdated),
      books_table(device, checked_table(start, "books", 1)),
      books(Books::of(columns_of(books_table))),
      clock(device, 1),
      flags(device, settings.capacity),
      listed(device, settings.capacity),
      listed_count(device, 1),
      slots_in_use(device, 1),
      asker_x(device, settings.capacity),
      asker_y(device, settings.capacity),
      sightings(device, settings.capacity),
      contest(device, settings.capacity, settings.food_capacity),
      delivery(device, 1),
      ready_hash(device, settings.capacity, settings.size,
                 static_cast<float>(settings.capacity) / kSlotsPerReadyCell),
      partners(device, settings.capacity) {
  check_ranges(start, settings);
  clock.write(start.clock.step);
}

std::deque<TableData> Pond::tables() const {
  std::deque<TableData> tables;
  tables.push_back(brains.save(population.save(tables)));
  tables.push_back(food_table.download());
  tables.push_back(books_table.download());
  return tables;
}

Metrics Pond::metrics(const SurveyBodies::Result& sums, const SurveyFood::Result& items) const {
  using enum SurveyBodies::Sum;
  const auto count = [&](SurveyBodies::Sum sum) { return static_cast<int64_t>(sums.of[sum]); };
  const double living = std::max(sums.of[kLiving], 1.0);
  const CensusTotals census = population.census();
  Metrics metrics{{"population", count(kLiving)},     {"herbivores", count(kHerbivores)},
                  {"carnivores", count(kCarnivores)}, {"generation", sums.of[kGeneration] / living},
                  {"births", census.births},          {"births_refused", census.refused}};
  for (size_t cause = 0; cause < census.deaths.size(); ++cause) {
    metrics.push_back({fmt::format("deaths_{}", kDeathNames[cause]), census.deaths[cause]});
  }
  for (int gene = 0; gene < kGenes; ++gene) {
    const double mean = sums.of[kGeneSums + gene] / living;
    const double variance = sums.of[kGeneSquares + gene] / living - mean * mean;
    metrics.push_back({fmt::format("{}_mean", kGeneNames[gene]), mean});
    metrics.push_back({fmt::format("{}_sd", kGeneNames[gene]), std::sqrt(std::max(variance, 0.0))});
  }

  const TableData stored = books_table.download();
  const auto total = [&](const char* name, uint32_t plane = 0) {
    return static_cast<int64_t>(stored.column(name).plane<uint64_t>(plane)[0]);
  };
  int64_t recent_meals = -total("meal_marks", 0);
  for (uint32_t fare = 0; fare < kFares; ++fare) {
    metrics.push_back({fmt::format("{}_food", kFareNames[fare]), int64_t{items.of[fare]}});
    metrics.push_back({fmt::format("{}_meals", kFareNames[fare]), total("meals", fare)});
    recent_meals += total("meals", fare);
  }
  const auto recent_rotten = static_cast<double>(total("meals", kRotten) - total("meal_marks", 1));
  metrics.push_back(
      {"rotten_share", recent_rotten / static_cast<double>(std::max<int64_t>(recent_meals, 1))});
  metrics.push_back({"food_refused", total("food_refused")});
  add_ledger(metrics, sums, stored.column("energy"));
  return metrics;
}

Display Pond::describe() const {
  const std::vector<std::string> genes(std::begin(kGeneNames), std::end(kGeneNames));
  const std::string& table = population.table().name();
  Display display{.high = Vec3(settings.size, 0),
                  .colourings = {"body", "lineage"},
                  .can_erase = true,
                  .can_move = true};
  Chart larder{Chart::Kind::kStacked, "food", {}};
  for (uint32_t fare = 0; fare < kFares; ++fare) {
    display.brushes.push_back({kFareNames[fare], "Scatters food", colour_of_fare(fare)});
    larder.names.push_back(fmt::format("{}_food", kFareNames[fare]));
    larder.colours.push_back(colour_of_fare(fare));
  }
  display.brushes.push_back({"organism", "With random genes and brain", colour_of_diet(0.5F)});
  display.charts = {{Chart::Kind::kLines,
                     "population",
                     {"population", "herbivores", "carnivores"},
                     {colour_of_diet(0.5F), colour_of_diet(0), colour_of_diet(1)}},
                    {Chart::Kind::kHistograms, "genes", genes, {}, table},
                    {Chart::Kind::kScatter, "gene against gene", genes, {}, table},
                    larder};
  return display;
}

Inspection Pond::inspect_organism(Device& device, Index slot) const {
  const auto read = [&]<class T>(const T* column) {
    T value;
    device.download(&value, column + slot, sizeof value);
    return value;
  };
  const auto expressed = [&](const Span& span, Gene gene) {
    return fmt::format("{:.3g}", span.at(read(bodies.genes[gene])));
  };
  const Anatomy& anatomy = settings.anatomy;
  std::vector<float> inputs(settings.brain.widths[0]);
  for (uint32_t input = 0; input < inputs.size(); ++input) {
    inputs[input] = read(brains.view().input(input));
  }
  return {{{"adult radius", expressed(anatomy.size, kSize)},
           {"distance a step", expressed(anatomy.speed, kSpeed)},
           {"sees as far as", expressed(anatomy.sight, kSight)},
           {"meals in stomach",
            fmt::format("{} of {}", read(bodies.stomach), settings.digestion.stomach)}},
          network_of(settings.brain, brains.weights().download(slot), inputs,
                     {"left sensor", "right sensor", "food type", "fullness"}, {"turn", "mouth"})};
}

void Pond::draw_scenery(Canvas& canvas) const {
  const Supply& supply = settings.supply;
  const Vec3 half(settings.size.x / static_cast<float>(2 * supply.shores), settings.size.y / 2, 0);
  std::vector<Box> water;
  water.reserve(supply.shores);
  for (uint32_t strip = 0; strip < supply.shores; ++strip) {
    water.push_back({.centre = {half.x * static_cast<float>(2 * strip + 1), half.y, 0},
                     .half_size = half,
                     .colour = rgb(strip % 2 == 0 ? 0x0C222B : 0x241A20)});
  }
  canvas.add(water);
  canvas.add_frame({}, Vec3(settings.size, 0));

  Legend legend{canvas.colouring() == "lineage" ? "lineage" : "diet"};
  if (canvas.colouring() != "lineage") {
    legend.swatches = {{"herbivore", colour_of_diet(0)},
                       {"omnivore", colour_of_diet(0.5F)},
                       {"carnivore", colour_of_diet(1)}};
  }
  for (uint32_t fare = 0; fare < kFares; ++fare) {
    legend.swatches.push_back({kFareNames[fare], colour_of_fare(fare)});
  }
  canvas.explain(legend);
}

}  // namespace biotope::organisms
