#include "sim/ecosystem/cells.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/ecosystem/brain.hpp"
#include "sim/ecosystem/streams.hpp"
#include "sim/view/shapes.hpp"

namespace biotope::ecosystem {
namespace {

/// Smooth value noise in [0, 1], which tiles so that a wrapped grid has no seam.
class Noise {
 public:
  Noise(const Settings& settings, uint64_t seed)
      : columns_(patches(settings.grid.width / settings.patch_size)),
        rows_(patches(settings.grid.height * double{Hexagon::kRowPitch} / settings.patch_size)),
        knots_(size_t{columns_} * rows_) {
    for (size_t knot = 0; knot < knots_.size(); ++knot) {
      knots_[knot] = Random(seed, 0, knot, kFertilizerStream).uniform();
    }
  }

  /// `x` and `y` are shares of the width and height.
  double operator()(double x, double y) const {
    const auto column = static_cast<Index>(x * columns_);
    const auto row = static_cast<Index>(y * rows_);
    const auto across = [&](Index in_row) {
      const float* knots = &knots_[size_t{in_row % rows_} * columns_];
      return blend(knots[column], knots[(column + 1) % columns_], x * columns_ - column);
    };
    return blend(across(row), across(row + 1), y * rows_ - row);
  }

 private:
  static Index patches(double count) { return max(static_cast<Index>(std::lround(count)), 1U); }
  static double blend(double a, double b, double t) { return a + (b - a) * t * t * (3 - 2 * t); }

  Index columns_;
  Index rows_;
  std::vector<float> knots_;
};

void spread_fertilizer(const Settings& settings, uint64_t seed, std::span<uint64_t> fertilizer) {
  const Grid grid = settings.grid;
  const auto fill = [&](const auto& height_at) {
    for (Index cell = 0; cell < grid.cells(); ++cell) {
      const Index row = cell / grid.width;
      const double height = height_at(static_cast<double>(cell % grid.width) / grid.width,
                                      static_cast<double>(row) / grid.height);
      const double amount =
          std::ceil(static_cast<double>(settings.fertilizer_peak) * height * height);
      fertilizer[cell] = min(static_cast<uint64_t>(amount), settings.fertilizer_peak);
    }
  };
  if (settings.pattern == Settings::Pattern::kHill) {
    using std::numbers::pi;
    fill([](double x, double y) { return std::sin(pi * x) * std::sin(pi * y); });
  } else if (settings.pattern == Settings::Pattern::kNoise) {
    fill(Noise(settings, seed));
  } else {
    std::ranges::fill(fertilizer, settings.fertilizer_peak);
  }
}

void scatter_agents(const Settings& settings, uint64_t seed, const Cells& cells) {
  for (Index cell = 0; cell < settings.grid.cells(); ++cell) {
    Random random(seed, 0, cell, kStartStream);
    double draw = random.word() * 0x1p-32;
    for (uint32_t code = 1; code <= settings.species.size(); ++code) {
      const Species& species = settings.species[code - 1];
      draw -= species.share;
      if (draw >= 0) continue;
      const uint32_t mass = 1 + random.below(species.start_mass);
      cells.put(settings, cell, code, mass, random.below(kDirections));
      cells.randomise_brain(settings, cell, random);
      break;
    }
  }
}

/// By a breadth-first search from the fertile cells.
void point_downhill(const Settings& settings, const Cells& cells, std::span<uint8_t> downhill) {
  std::vector<Index> reached(settings.grid.cells());
  std::iota(reached.begin(), reached.end(), 0);
  std::ranges::stable_sort(reached, std::greater{},
                           [&](Index cell) { return cells.fertilizer[cell]; });
  reached.resize(static_cast<size_t>(std::ceil(settings.fertile_share * settings.grid.cells())));
  std::vector<bool> seen(settings.grid.cells());
  for (const Index cell : reached) seen[cell] = true;
  for (size_t next = 0; next < reached.size(); ++next) {
    const Site site(settings.grid, reached[next]);
    for (uint32_t d = 0; d < kDirections; ++d) {
      const Index other = site.neighbour(d);
      if (site.wall(d) || seen[other]) continue;
      seen[other] = true;
      downhill[other] = static_cast<uint8_t>(opposite(d) + 1);
      reached.push_back(other);
    }
  }
}

/// Each species' founders take, in turn, what its namesakes in another run have inherited. Returns
/// whether there was anything.
bool import_genomes(const Snapshot& run, const Settings& settings, TableData& table) {
  const auto source = read_settings<Settings>(run.scene);
  const TableData& given = checked_cells(run, source);
  bool imported = false;
  for (uint32_t code = 1; code <= settings.species.size(); ++code) {
    const auto namesake =
        std::ranges::find(source.species, settings.species[code - 1].name, &Species::name);
    const auto their_code = static_cast<uint32_t>(namesake - source.species.begin()) + 1;
    std::vector<Index> donors;
    for (Index cell = 0; cell < given.rows; ++cell) {
      if (given.column("species").plane<uint8_t>()[cell] == their_code) donors.push_back(cell);
    }
    if (donors.empty()) continue;
    const auto species = table.column("species").plane<uint8_t>();
    const auto copy = [&](const char* name, uint32_t plane) {
      const auto theirs = given.column(name).plane<uint32_t>(plane);
      const auto ours = table.column(name).plane<uint32_t>(plane);
      for (Index cell = 0, nth = 0; cell < table.rows; ++cell) {
        if (species[cell] == code) ours[cell] = theirs[donors[nth++ % donors.size()]];
      }
      imported = true;
    };
    for (uint32_t tactic = 0; tactic < kTactics; ++tactic) {
      if (settings.inherits(code, tactic) && source.inherits(their_code, tactic))
        copy(trait_name(tactic), 0);
    }
    if (!settings.thinks(code) || !source.thinks(their_code)) continue;
    given.column("brain").expect(Type::kU32, Network::kWords);
    for (uint32_t word = 0; word < Network::kWords; ++word) copy("brain", word);
  }
  return imported;
}

/// The saved columns, and the planes that one pass leaves for the next.
double bytes_per_cell(const Settings& settings) {
  double bytes =
      30 + (settings.has_brains() ? 1 + Network::kWeights : 0) + (settings.has_runoff() ? 5 : 0);
  for (uint32_t trait = 0; trait < kTraits; ++trait) bytes += settings.has_trait(trait) ? 8 : 0;
  return bytes;
}

}  // namespace

Cells::Cells(TableData& table, const Settings& settings)
    : fertilizer(table.column("fertilizer").plane<uint64_t>()),
      species(table.column("species").plane<uint8_t>()),
      heading(table.column("heading").plane<uint8_t>()),
      mass(table.column("mass").plane<uint32_t>()) {
  for (uint32_t trait = 0; trait < kTraits; ++trait) {
    if (settings.has_trait(trait))
      traits[trait] = table.column(trait_name(trait)).plane<uint32_t>();
  }
  if (settings.has_brains()) brain = {table.column("brain").plane<uint32_t>().data(), table.rows};
}

void Cells::randomise_brain(const Settings& settings, Index cell, Random& random) const {
  constexpr int kLargest = 40;
  for (int weight = 0; settings.thinks(species[cell]) && weight < Network::kWeights; ++weight) {
    uint32_t& word = brain[weight / 4][cell];
    word = Network::with_weight(word, weight,
                                static_cast<int>(random.below(2 * kLargest + 1)) - kLargest);
  }
}

void Cells::put(const Settings& settings, Index cell, uint32_t code, uint32_t agent_mass,
                uint32_t direction) const {
  species[cell] = static_cast<uint8_t>(code);
  heading[cell] = static_cast<uint8_t>(direction);
  mass[cell] = agent_mass;
  for (uint32_t trait = 0; trait < kTraits; ++trait) {
    if (!traits[trait].empty()) traits[trait][cell] = settings.first_trait(code, trait);
  }
}

void Cells::kill(Index cell) const {
  fertilizer[cell] += std::exchange(mass[cell], 0);
  species[cell] = 0;
  heading[cell] = 0;
  for (const std::span<uint32_t> trait : traits) {
    if (!trait.empty()) trait[cell] = 0;
  }
}

Snapshot set_up(const Scene& scene, SetUp& context) {
  const auto settings = read_settings<Settings>(scene);
  if (settings.species.empty()) {
    throw InputError("the scene has no species; add a table such as [species.plant]");
  }
  const Grid grid = settings.grid;
  context.require_room(bytes_per_cell(settings) * grid.cells(),
                       fmt::format("{} x {} cells", grid.width, grid.height));

  Snapshot snapshot{scene};
  TableData& table = snapshot.add(kCellTable, grid.cells());
  std::vector<std::string>& labels = table.add<uint8_t>("species").labels;
  labels.emplace_back("none");
  for (const Species& species : settings.species) labels.push_back(species.name);
  table.add<uint32_t>("mass");
  table.add<uint8_t>("heading");
  table.add<uint64_t>("fertilizer");
  for (uint32_t trait = 0; trait < kTraits; ++trait) {
    if (settings.has_trait(trait)) table.add<uint32_t>(trait_name(trait));
  }
  if (settings.has_brains()) table.add<uint32_t>("brain", Network::kWords);
  const Cells cells(table, settings);
  spread_fertilizer(settings, scene.seed, cells.fertilizer);
  scatter_agents(settings, scene.seed, cells);
  if (settings.has_runoff())
    point_downhill(settings, cells, table.add<uint8_t>("downhill").plane<uint8_t>());
  if (context.imported != nullptr && !import_genomes(*context.imported, settings, table)) {
    throw InputError(
        "the run given to --from has nothing to pass on: a species must have the same name in both "
        "scenes, "
        "be alive in the run, and have a `brain` or a tactic that it `evolves` in both");
  }
  return snapshot;
}

const TableData& checked_cells(const Snapshot& snapshot, const Settings& settings) {
  const TableData& table = snapshot.table(kCellTable);
  if (table.rows != settings.grid.cells()) {
    throw InputError(fmt::format("{} cells are stored for a grid of {} x {}", table.rows,
                                 settings.grid.width, settings.grid.height));
  }
  const auto fertilizer = table.column("fertilizer").plane<uint64_t>();
  const auto species = table.column("species").plane<uint8_t>();
  const auto heading = table.column("heading").plane<uint8_t>();
  const auto mass = table.column("mass").plane<uint32_t>();
  uint64_t room = std::numeric_limits<int64_t>::max();
  for (Index cell = 0; cell < table.rows; ++cell) {
    if (species[cell] > settings.species.size() || heading[cell] >= kDirections ||
        mass[cell] > (species[cell] == 0 ? 0 : kMostMass)) {
      throw InputError(fmt::format("cell {} cannot have species {}, heading {} and mass {}", cell,
                                   species[cell], heading[cell], mass[cell]));
    }
    if (fertilizer[cell] > room || mass[cell] > room - fertilizer[cell]) {
      throw InputError("the stored masses overflow a 64-bit total");
    }
    room -= fertilizer[cell] + mass[cell];
  }
  if (!settings.has_runoff()) return table;
  const auto downhill = table.column("downhill").plane<uint8_t>();
  for (Index cell = 0; cell < table.rows; ++cell) {
    if (downhill[cell] == 0) continue;
    if (downhill[cell] > kDirections || Site(settings.grid, cell).wall(downhill[cell] - 1U)) {
      throw InputError(fmt::format("the fertilizer of cell {} would run out of the jar", cell));
    }
  }
  return table;
}

constinit const WorldType kWorldType{
    .name = "ecosystem",
    .summary = "Plants and animals pass a fixed mass around a sealed jar of hexagons",
    .declare = declare_settings<Settings>,
    .set_up = set_up,
    .records_agents = true};

}  // namespace biotope::ecosystem
