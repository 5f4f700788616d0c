// A Muller plot: each clade's share of its species over time, drawn inside its parent's.
#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/app/plot/figures.hpp"
#include "host/io/csv_table.hpp"
#include "host/io/run_folder.hpp"

namespace biotope::plot {
namespace {

constexpr double kNoClade = -1;

struct Member {
  double parent;
  double own;
  double all = 0;   ///< With its subclades.
  double next = 0;  ///< Where the band of its next subclade starts.
};

/// One species at one step, by clade. A parent has a lower number than its subclades.
using Census = std::map<double, Member>;

/// Each clade's band, from 0 to 1. Its own members lie half below its subclades and half above.
std::map<double, Point> bands_of(Census census, double step) {
  double total = 0;
  const auto parent_of = [&](double clade, const Member& member) {
    const auto found = census.find(member.parent);
    return member.parent == kNoClade || member.parent >= clade || found == census.end()
               ? nullptr
               : &found->second;
  };
  for (auto& [clade, member] : std::views::reverse(census)) {
    member.all += member.own;
    total += member.own;
    if (Member* parent = parent_of(clade, member)) parent->all += member.all;
  }
  std::map<double, Point> bands;
  // The small families have no order, and lie evenly around the others.
  double next_founder = census.contains(kNoClade) ? census.at(kNoClade).own / 2 : 0;
  for (auto& [clade, member] : census) {
    if (total <= 0) break;
    Member* parent = parent_of(clade, member);
    double& low = parent != nullptr ? parent->next : next_founder;
    bands[clade] = clade == kNoClade ? Point{step, 0, 0, 1}
                                     : Point{step, 0, low / total, (low + member.all) / total};
    member.next = low + member.own / 2;
    if (clade != kNoClade) low += member.all;
  }
  return bands;
}

Panel muller_panel(const std::string& species, const std::map<double, Census>& censuses) {
  std::map<double, Series> layers;
  std::map<double, bool> shows;
  std::map<double, Point> before;
  double step_before = censuses.begin()->first;
  for (const auto& [step, census] : censuses) {
    const std::map<double, Point> bands = bands_of(census, step);
    // A band comes to a point where it starts and ends.
    const auto pinch = [&](double clade, const Point& band, double at) {
      const double middle = (band.low + band.high) / 2;
      layers[clade].points.push_back({at, 0, middle, middle});
    };
    for (const auto& [clade, band] : before) {
      if (!bands.contains(clade)) pinch(clade, band, step);
    }
    for (const auto& [clade, band] : bands) {
      if (!before.contains(clade)) pinch(clade, band, step_before);
      layers[clade].points.push_back(band);
      shows[clade] |= census.at(clade).own > 0;
    }
    before = bands;
    step_before = step;
  }
  Panel panel{.title = "Descent of " + species,
              .x_label = "step",
              .y_label = "share of the living",
              .from_zero = true};
  for (auto& [clade, layer] : layers) {
    if (!shows[clade]) continue;
    layer.style = Series::Style::kLayer;
    layer.colour = clade == kNoClade ? rgb(0xE4E4E4) : colour_of_id(static_cast<uint64_t>(clade));
    panel.series.push_back(std::move(layer));
  }
  return panel;
}

}  // namespace

Figure muller_figure(const Path& folder) {
  if (!std::filesystem::exists(folder / kCladesFile)) {
    throw InputError(fmt::format("'{}' has no {}; give the folder of one run that had --phylogeny",
                                 folder.string(), kCladesFile));
  }
  const CsvTable table(folder / kCladesFile);
  const auto species = table.texts("species");
  const auto steps = table.numbers("step");
  const auto clades = table.numbers("clade");
  const auto parents = table.numbers("parent");
  const auto counts = table.numbers("count");
  std::map<std::string, std::map<double, Census>> censuses;
  for (size_t row = 0; row < steps.size(); ++row) {
    if (!std::isfinite(steps[row] + parents[row] + counts[row]) ||
        !(clades[row] >= kNoClade && clades[row] < 0x1p63)) {
      throw InputError(
          fmt::format("{}: row {} lacks a number", (folder / kCladesFile).string(), row + 1));
    }
    censuses[species[row]][steps[row]][clades[row]] = {parents[row], counts[row]};
  }
  if (censuses.empty()) throw InputError((folder / kCladesFile).string() + ": it has no rows");
  Figure figure{{}, "A clade lies inside its parent. Grey: families under 2%."};
  for (const auto& [name, by_step] : censuses) figure.panels.push_back(muller_panel(name, by_step));
  return figure;
}

}  // namespace biotope::plot
