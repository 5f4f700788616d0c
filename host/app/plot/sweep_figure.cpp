#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "host/app/plot/estimate.hpp"
#include "host/app/plot/figures.hpp"
#include "host/io/csv_table.hpp"
#include "sim/engine/text.hpp"

namespace biotope::plot {
namespace {

/// The finished runs of one combination.
struct Group {
  std::vector<std::string> values;
  std::vector<Path> runs{};
};

/// A metric's values over the replicates, by step.
using Course = std::map<double, std::vector<double>>;

/// Adds it if it is new.
size_t index_in(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::find(names, name) == names.end()) names.push_back(name);
  return std::ranges::find(names, name) - names.begin();
}

/// Long numbers, as a range of ratios gives them, with no more digits than tell them apart.
std::vector<std::string> shortened(const std::vector<std::string>& values) {
  const auto kinds = [](const auto& texts) { return std::set(texts.begin(), texts.end()).size(); };
  for (int digits = 4; digits < 12; ++digits) {
    std::vector<std::string> shorter = values;
    for (std::string& text : shorter) {
      const auto number = parse_number<double>(text);
      if (number && text.size() > 7) text = fmt::format("{:.{}g}", *number, digits);
    }
    if (kinds(shorter) == kinds(values)) return shorter;
  }
  return values;
}

std::vector<Group> groups_of(const Path& folder, const std::vector<std::string>& keys) {
  const CsvTable results(folder / kSweepResults);
  const auto runs = results.numbers("run");
  const auto status = results.texts("status");
  std::vector<std::vector<std::string>> values(runs.size());
  for (const std::string& key : keys) {
    const auto column = shortened(results.texts(key));
    for (size_t row = 0; row < runs.size(); ++row) values[row].push_back(column[row]);
  }
  std::vector<Group> groups;
  for (size_t row = 0; row < runs.size(); ++row) {
    auto group = std::ranges::find(groups, values[row], &Group::values);
    if (group == groups.end()) group = groups.insert(group, {values[row]});
    if (status[row] == "ok" && runs[row] >= 0 && runs[row] < 1e9) {
      group->runs.push_back(folder_of_run(folder, static_cast<size_t>(runs[row])));
    }
  }
  std::erase_if(groups, [](const Group& group) { return group.runs.empty(); });
  return groups;
}

/// By metric, then by group. A metric that no run has is an InputError.
std::vector<std::vector<Course>> read_courses(const std::vector<Group>& groups,
                                              const std::vector<std::string>& metrics) {
  std::vector<std::vector<Course>> courses(metrics.size(), std::vector<Course>(groups.size()));
  for (size_t g = 0; g < groups.size(); ++g) {
    for (const Path& run : groups[g].runs) {
      const CsvTable stats(run / "stats.csv");
      const std::vector<double> steps = stats.numbers("step");
      for (size_t m = 0; m < metrics.size(); ++m) {
        const bool last_chance =
            g + 1 == groups.size() && std::ranges::all_of(courses[m], &Course::empty);
        if (!stats.has(metrics[m]) && !last_chance) continue;
        const std::vector<double> values = stats.numbers(metrics[m]);
        for (size_t row = 0; row < steps.size(); ++row) {
          if (std::isfinite(steps[row] + values[row]))
            courses[m][g][steps[row]].push_back(values[row]);
        }
      }
    }
  }
  return courses;
}

Point point_at(double x, const std::vector<double>& samples) {
  const auto [mean, margin] = estimate(samples);
  return {x, mean, mean - margin, mean + margin};
}

Colour colour_among(size_t index, size_t count, bool ordered) {
  if (count <= (ordered ? 2 : 8)) return ink(index);
  // Viridis, short of the yellow that is lost on white.
  return along(Ramp::kViridis, 0.8F * static_cast<float>(index) / static_cast<float>(count - 1));
}

/// Where the first key's values stand along x.
class Placing {
 public:
  explicit Placing(const std::vector<Group>& groups) {
    for (const Group& group : groups) index_in(names_, group.values.front());
    for (const std::string& name : names_) {
      const double number = parse_number<double>(name).value_or(NAN);
      if (std::isfinite(number)) numbers_.push_back(number);
    }
    if (numbers_.size() < names_.size()) return;
    std::ranges::sort(names_, {},
                      [](const std::string& name) { return parse_number<double>(name); });
    std::ranges::sort(numbers_);
    const bool linear = readable([](double x) { return x; });
    const bool by_ratio = numbers_.front() > 0 && readable([](double x) { return std::log(x); });
    logarithmic_ = by_ratio && !linear;
    to_scale_ = by_ratio || linear;
  }

  [[nodiscard]] bool numeric() const { return numbers_.size() == names_.size(); }

  [[nodiscard]] size_t count() const { return names_.size(); }

  [[nodiscard]] size_t index_of(const std::string& value) const {
    return std::ranges::find(names_, value) - names_.begin();
  }

  [[nodiscard]] double x_of(const std::string& value) const {
    const size_t index = index_of(value);
    return to_scale_ ? numbers_[index] : static_cast<double>(index);
  }

  void mark(Panel& panel) const {
    panel.log_x = logarithmic_;
    const size_t stride = numeric() ? (names_.size() + 6) / 7 : 1;
    for (size_t i = 0; i < names_.size(); ++i) {
      panel.ticks.emplace_back(x_of(names_[i]), i % stride == 0 ? names_[i] : "");
    }
  }

 private:
  /// Whether no two marks would crowd each other on this scale.
  template <class Scale>
  [[nodiscard]] bool readable(const Scale& scale) const {
    const double even =
        (scale(numbers_.back()) - scale(numbers_.front())) / static_cast<double>(numbers_.size());
    return std::ranges::adjacent_find(numbers_, [&](double a, double b) {
             return scale(b) - scale(a) < 0.55 * even;
           }) == numbers_.end();
  }

  std::vector<std::string> names_;
  std::vector<double> numbers_;
  bool to_scale_ = false;
  bool logarithmic_ = false;
};

std::string values_from(const Group& group, size_t first) {
  return fmt::to_string(fmt::join(std::span(group.values).subspan(first), ", "));
}

std::string by_keys(std::span<const std::string> keys) {
  return keys.empty() ? "" : in_words(fmt::format(", by {}", fmt::join(keys, ", ")));
}

/// How each group is drawn in every panel. Colours follow the first key and dashes the others, if
/// there are patterns enough.
std::vector<Series> styles_of(const std::vector<Group>& groups) {
  if (groups.front().values.empty()) return {{Series::Style::kBand, "", ink(0)}};
  const Placing placing(groups);
  std::vector<std::string> others;
  for (const Group& group : groups) index_in(others, values_from(group, 1));
  std::vector<Series> styles;
  for (const Group& group : groups) {
    Series series{Series::Style::kBand, values_from(group, 0),
                  colour_among(styles.size(), groups.size(), false)};
    if (others.size() <= kDashPatterns) {
      series.colour =
          colour_among(placing.index_of(group.values.front()), placing.count(), placing.numeric());
      series.dashes = index_in(others, values_from(group, 1));
    }
    styles.push_back(std::move(series));
  }
  return styles;
}

Panel course_panel(const std::string& metric, const std::vector<std::string>& keys,
                   const std::vector<Group>& groups, const std::vector<Course>& courses) {
  Panel panel{"Over time" + by_keys(keys), "step", in_words(metric)};
  const std::vector<Series> styles = styles_of(groups);
  for (size_t g = 0; g < groups.size(); ++g) {
    Series series = styles[g];
    for (const auto& [step, samples] : courses[g]) series.points.push_back(point_at(step, samples));
    if (!series.points.empty()) panel.series.push_back(std::move(series));
  }
  return panel;
}

/// Moves the nth of `lines` a little along x, so that no error bar hides another.
double dodged(const Panel& panel, double x, size_t nth, size_t lines) {
  const double first = panel.ticks.front().first;
  const double last = panel.ticks.back().first;
  const auto count = static_cast<double>(lines);
  const double apart = std::min(0.025, 0.3 / static_cast<double>(panel.ticks.size()) / count);
  const double shift = apart * (static_cast<double>(nth) - (count - 1) / 2);
  return panel.log_x ? x * std::pow(last / first, shift) : x + (last - first) * shift;
}

Panel ending_panel(const std::string& metric, const std::vector<std::string>& keys,
                   const std::vector<Group>& groups, const std::vector<Course>& courses) {
  Panel panel{"At the end" + by_keys(std::span(keys).subspan(1)), in_words(keys.front()),
              in_words(metric)};
  const Placing placing(groups);
  placing.mark(panel);
  const std::vector<Series> styles = styles_of(groups);
  std::vector<std::string> others;
  for (const Group& group : groups) index_in(others, values_from(group, 1));
  const bool joined = others.size() > 1 ? others.size() <= kDashPatterns : placing.numeric();
  for (size_t line = 0; joined && line < others.size(); ++line) {
    panel.series.push_back({Series::Style::kLine, others[line], rgb(0x888888), {}, line});
  }
  Series dots{Series::Style::kDots, "", rgb(0xAAAAAA)};
  for (size_t g = 0; g < groups.size(); ++g) {
    if (courses[g].empty()) continue;
    const size_t line = index_in(others, values_from(groups[g], 1));
    const std::vector<double>& samples = courses[g].rbegin()->second;
    const Point point = point_at(
        dodged(panel, placing.x_of(groups[g].values.front()), line, others.size()), samples);
    if (joined) panel.series[line].points.push_back(point);
    panel.series.push_back({Series::Style::kBars, "", styles[g].colour, {point}});
    for (const double sample : samples) dots.points.push_back({point.x, sample});
  }
  for (Series& series : panel.series) std::ranges::sort(series.points, {}, &Point::x);
  if (others.size() == 1) panel.series.push_back(std::move(dots));
  std::erase_if(panel.series, [](const Series& series) { return series.points.empty(); });
  return panel;
}

std::string caption_for(const std::vector<Group>& groups) {
  const auto size = [](const Group& group) { return group.runs.size(); };
  const size_t fewest = size(std::ranges::min(groups, {}, size));
  const size_t most = size(std::ranges::max(groups, {}, size));
  if (most == 1) return "One run each.";
  return fmt::format("Means of {}{} runs, with 95% confidence intervals.",
                     fewest == most ? "" : fmt::format("{} to ", fewest), most);
}

}  // namespace

std::vector<Path> finished_runs(const Path& folder) {
  const std::vector<Group> groups = groups_of(folder, {});
  return groups.empty() ? std::vector<Path>{} : groups.front().runs;
}

Figure figure_of_sweep(const Path& folder, const SweepManifest& manifest,
                       const std::vector<std::string>& metrics) {
  const std::vector<std::string>& keys = manifest.varied;
  const std::vector<Group> groups = groups_of(folder, keys);
  const auto courses = read_courses(groups, metrics);
  Figure figure{{}, caption_for(groups)};
  for (size_t m = 0; m < metrics.size(); ++m) {
    figure.panels.push_back(course_panel(metrics[m], keys, groups, courses[m]));
    if (!keys.empty()) figure.panels.push_back(ending_panel(metrics[m], keys, groups, courses[m]));
  }
  return figure;
}

}  // namespace biotope::plot
