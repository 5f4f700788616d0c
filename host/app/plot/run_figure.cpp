#include <algorithm>
#include <cmath>

#include "biotope/error.hpp"
#include "host/app/plot/figures.hpp"
#include "host/io/csv_table.hpp"
#include "host/lib/simulation.hpp"

namespace biotope::plot {
namespace {

/// A colour that was picked for a dark screen may be too pale for paper.
Colour on_paper(Colour colour) {
  const float lightness =
      static_cast<float>(3 * colour.red + 6 * colour.green + colour.blue) / 2550;
  return mix(colour, rgb(0), lightness > 0.7F ? 1 - 0.7F / lightness : 0);
}

/// The words that all the names end in, such as "energy".
std::string common_ending(const std::vector<std::string>& names) {
  const std::string& first = names.front();
  for (size_t at = first.find('_'); at != std::string::npos; at = first.find('_', at + 1)) {
    const auto ends_so = [&](const std::string& name) { return name.ends_with(first.substr(at)); };
    if (std::ranges::all_of(names, ends_so)) return first.substr(at + 1);
  }
  return "";
}

std::vector<Point> points_of(const std::vector<double>& x, const std::vector<double>& y) {
  std::vector<Point> points;
  for (size_t i = 0; i < x.size(); ++i) {
    if (std::isfinite(x[i] + y[i])) points.push_back({x[i], y[i]});
  }
  return points;
}

/// `inks` counts the colours that the figure has used, so that none comes to mean two things.
Panel panel_of(const Chart& chart, const CsvTable& stats, size_t& inks) {
  const bool is_one_line = chart.names.size() == 1 || chart.kind == Chart::Kind::kPhase;
  const auto colour = [&](size_t i) {
    if (is_one_line) return kPlainInk;
    return i < chart.colours.size() ? on_paper(chart.colours[i]) : ink(inks++);
  };
  const std::vector<std::string>& names = chart.names;
  Panel panel{chart.title, "step", in_words(names.back())};
  if (!panel.title.empty()) panel.title[0] = static_cast<char>(std::toupper(panel.title[0]));
  if (chart.kind == Chart::Kind::kPhase) {
    panel.x_label = in_words(names[0]);
    panel.series = {{Series::Style::kLine, "", colour(0),
                     points_of(stats.numbers(names[0]), stats.numbers(names[1]))}};
    return panel;
  }

  const bool stacked = chart.kind == Chart::Kind::kStacked;
  const std::string ending = names.size() > 1 ? common_ending(names) : "";
  if (names.size() > 1) panel.y_label = in_words(ending);
  panel.from_zero = stacked;
  const std::vector<double> steps = stats.numbers("step");
  std::vector<double> below(steps.size());
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string name =
        names[i].substr(0, names[i].size() - (ending.empty() ? 0 : ending.size() + 1));
    Series series{stacked ? Series::Style::kLayer : Series::Style::kLine,
                  names.size() > 1 ? in_words(name) : "", colour(i),
                  points_of(steps, stats.numbers(names[i]))};
    for (size_t row = 0; stacked && row < series.points.size(); ++row) {
      series.points[row].low = below[row];
      series.points[row].high = below[row] += series.points[row].y;
    }
    panel.series.push_back(std::move(series));
  }
  return panel;
}

/// What a histogram of a gene comes to over time.
Panel spread_panel(const std::string& gene, const CsvTable& stats) {
  const std::vector<double> steps = stats.numbers("step");
  const std::vector<double> means = stats.numbers(gene + "_mean");
  const std::vector<double> spreads = stats.numbers(gene + "_sd");
  Series series{Series::Style::kBand, "", kPlainInk};
  for (size_t i = 0; i < steps.size(); ++i) {
    if (!std::isfinite(steps[i] + means[i] + spreads[i])) continue;
    series.points.push_back({steps[i], means[i], means[i] - spreads[i], means[i] + spreads[i]});
  }
  return {"The gene for " + in_words(gene), "step", "mean ± standard deviation", {series}};
}

}  // namespace

std::vector<Chart> charts_of_run(const Path& folder) {
  return Simulation(folder / "state.ckpt", {.backend = "cpu"}).state().world().display().charts;
}

Figure figure_of_run(const Path& folder, const std::vector<Chart>& charts) {
  const CsvTable stats(folder / "stats.csv");
  if (stats.texts("step").empty())
    throw InputError((folder / "stats.csv").string() + ": it has no rows");
  Figure figure;
  // A world's own colours are blue, orange and green more often than not.
  size_t inks =
      std::ranges::all_of(charts, [](const Chart& chart) { return chart.colours.empty(); }) ? 0 : 3;
  for (const Chart& chart : charts) {
    if (chart.table.empty()) figure.panels.push_back(panel_of(chart, stats, inks));
    if (chart.kind != Chart::Kind::kHistograms) continue;
    for (const std::string& name : chart.names) {
      if (stats.has(name + "_sd")) figure.panels.push_back(spread_panel(name, stats));
    }
  }
  return figure;
}

}  // namespace biotope::plot
