#include "sim/machines/layout.hpp"

#include <fmt/format.h>

#include "sim/machines/design_keys.hpp"
#include "sim/machines/tables.hpp"

namespace biotope::machines {
namespace {

constexpr Index kColumns = 3;
constexpr float kGutter = 0.15F;
constexpr Pair<float> kCloseUp{6.7F, 2.9F};

}  // namespace

Layout::Layout(const Settings& settings) {
  if (settings.show != Show::kGrid) {
    platform = {
        .count = 1, .half_width = settings.platform / 2 + 1.2F, .below = 2.2F, .above = 2.8F};
  }
  if (settings.show == Show::kGhosts) return;
  const Index wanted = settings.show == Show::kGrid       ? 4 * kColumns
                       : settings.show == Show::kOverview ? 2 * kColumns
                                                          : 1;
  const Index count = min(wanted, settings.count);
  const Index columns = min(count, kColumns);
  const Pair<float> pitch{kCloseUp.x + kGutter, -kCloseUp.y - kGutter};
  const float above = kCloseUp.y - 0.8F;
  close_ups = {
      .count = count,
      .columns = columns,
      .first = {-pitch.x * static_cast<float>(columns - 1) / 2, -platform.below - kGutter - above},
      .pitch = pitch,
      .half_width = kCloseUp.x / 2,
      .below = kCloseUp.y - above,
      .above = above,
      .follow = true};
}

Display Layout::display() const {
  Display display{.low = {HUGE_VALF, HUGE_VALF, 0}, .high = {-HUGE_VALF, -HUGE_VALF, 0}};
  for (const Windows& windows : {platform, close_ups}) {
    if (windows.count == 0) continue;
    const auto last_line = static_cast<float>(divide_up(windows.count, windows.columns) - 1);
    display.low.x = min(display.low.x, windows.first.x - windows.half_width);
    display.low.y =
        min(display.low.y, windows.first.y + last_line * windows.pitch.y - windows.below);
    display.high.y = max(display.high.y, windows.first.y + windows.above);
  }
  display.high.x = -display.low.x;
  display.colourings = {"lineage"};
  display.charts = {
      {Chart::Kind::kLines, "Meals by generation", {"best_meals", "mean_meals"}},
      {Chart::Kind::kStacked, "Parts", {"mean_wheels", "mean_sensors"}},
      {Chart::Kind::kHistograms, "Meals so far", {"meals"}, {}, "trials"},
      {Chart::Kind::kScatter, "Champions", {"generation", "meals", "mean_meals"}, {}, "champions"}};
  return display;
}

Inspection inspect_trial(TableData trial, const Course& course, bool blind) {
  const Trials trials = trials_in(trial);
  const Genomes& genomes = trials.genomes;
  const Mass<float> mass = mass_of<float>(genomes, 0);
  const Pair<float> food = trials.food_seen_from<float>(0, course);
  Inspection inspection{{{"mass", fmt::format("{:.1f} kg", mass.total)}}, {}};

  float seen[kNodes] = {};
  NetworkLayer inputs{.values = {1}, .names = {"bias"}};
  for (int node = 0; node < kNodes; ++node) {
    if (genomes.part(node, 0) != Part::kSensor) continue;
    seen[node] = blind ? 0 : sense(genomes, 0, node, mass, food);
    inputs.values.push_back(seen[node]);
    inputs.names.emplace_back(kNodeNames[node]);
    inspection.facts.emplace_back(kNodeNames[node],
                                  fmt::format("sensor at {:.0f} degrees, {:.0f} to either side",
                                              *genomes.direction[node], *genomes.cone[node]));
  }
  NetworkLayer outputs;
  for (int node = 0; node < kNodes; ++node) {
    if (genomes.part(node, 0) != Part::kWheel) continue;
    outputs.values.push_back(command(genomes, 0, node, seen));
    outputs.names.emplace_back(kNodeNames[node]);
    outputs.weights.push_back(*genomes.bias[node]);
    for (int sensor = 0; sensor < kNodes; ++sensor) {
      if (genomes.part(sensor, 0) == Part::kSensor) {
        outputs.weights.push_back(*genomes.weight(node, sensor));
      }
    }
    inspection.facts.emplace_back(kNodeNames[node],
                                  fmt::format("wheel of radius {:.2f} m", *genomes.radius[node]));
  }
  if (!outputs.values.empty()) inspection.network = {inputs, outputs};
  return inspection;
}

}  // namespace biotope::machines
