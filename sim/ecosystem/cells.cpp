#include "sim/ecosystem/cells.hpp"

#include <cmath>
#include <numbers>

#include <utility>

#include <fmt/format.h>

#include "biotope/error.hpp"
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
      break;
    }
  }
}

/// The saved columns, and the planes that one pass leaves for the next.
double bytes_per_cell(const Settings& settings) {
  double bytes = 30;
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
  if (context.imported != nullptr) {
    throw InputError("the ecosystem world cannot start `from` a file; run a checkpoint instead");
  }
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
  const Cells cells(table, settings);
  spread_fertilizer(settings, scene.seed, cells.fertilizer);
  scatter_agents(settings, scene.seed, cells);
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
  return table;
}

constinit const WorldType kWorldType{
    "ecosystem", "Plants and animals pass a fixed mass around a sealed jar of hexagons",
    declare_settings<Settings>, set_up};

}  // namespace biotope::ecosystem
