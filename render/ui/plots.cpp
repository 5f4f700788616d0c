#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "render/ui/panels.hpp"
#include "render/ui/widgets.hpp"

namespace biotope::ui {
namespace {

using Values = std::vector<double>;

struct Range {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  Range& include(const Values& values) {
    for (const double value : values) {
      if (!std::isfinite(value)) continue;
      low = std::min(low, value);
      high = std::max(high, value);
    }
    return *this;
  }

  [[nodiscard]] float share(double value) const {
    return high > low ? saturated(static_cast<float>((value - low) / (high - low))) : 0.5F;
  }
};

Range range_of(const Values& values) { return Range{}.include(values); }

/// An empty plot, as the next item of the page.
class Plot {
 public:
  Plot(float height_in_ems, Range x, Range y)
      : list_(*ImGui::GetWindowDrawList()),
        low_(vec(ImGui::GetCursorScreenPos())),
        size_(ImGui::GetContentRegionAvail().x - 0.3F * em(), height_in_ems * em()),
        x_(x),
        y_(y) {
    ImGui::Dummy(im(size_));
    visible_ = ImGui::IsItemVisible();
    list_.AddRectFilled(im(low_), im(low_ + size_), packed(kWell), 0.25F * em());
  }

  [[nodiscard]] ImVec2 at(double x, double y) const {
    const float inset = 0.25F * em();
    return im(low_ + inset + (size_ - 2 * inset) * Vec2(x_.share(x), 1 - y_.share(y)));
  }

  void curve(const Values& xs, const Values& ys, Colour colour) const {
    for (size_t i = 1; visible_ && i < xs.size(); ++i) {
      list_.AddLine(at(xs[i - 1], ys[i - 1]), at(xs[i], ys[i]), packed(colour), em() / 11);
    }
  }

  void bar(double left, double right, double bottom, double top, Colour colour) const {
    if (visible_) list_.AddRectFilled(at(left, top), at(right, bottom), packed(colour));
  }

  void dot(double x, double y, float radius_in_ems, Colour colour) const {
    if (visible_) list_.AddCircleFilled(at(x, y), radius_in_ems * em(), packed(colour), 8);
  }

  void label_y() const {
    if (!(y_.high >= y_.low)) return;
    if (y_.high == y_.low) return label(number_text(y_.high), {0, 0.5F});
    label(number_text(y_.high), {0, 0});
    label(number_text(y_.low), {0, 1});
  }

  void label_x(const std::string& name = "") const {
    if (!(x_.high >= x_.low)) return;
    text(name + number_text(x_.low), kDim);
    ImGui::PushStyleColor(ImGuiCol_Text, packed(kDim));
    text_at_right(number_text(x_.high) + ' ');
    ImGui::PopStyleColor();
  }

  /// The sample under the mouse, if it is over the plot.
  [[nodiscard]] std::optional<size_t> hovered(const Values& xs) const {
    if (xs.empty() || !ImGui::IsItemHovered()) return std::nullopt;
    const double x = std::lerp(x_.low, x_.high, (ImGui::GetMousePos().x - low_.x) / size_.x);
    return std::min<size_t>(std::ranges::lower_bound(xs, x) - xs.begin(), xs.size() - 1);
  }

 private:
  void label(const std::string& words, Vec2 corner) const {
    const float scale = 0.8F;
    const Vec2 extent = scale * vec(ImGui::CalcTextSize(words.c_str())) + Vec2(0.5F * em(), 2);
    const Vec2 start = low_ + corner * (size_ - extent);
    list_.AddRectFilled(im(start), im(start + extent), packed(rgb(0x0B0E16, 225)), 0.25F * em());
    list_.AddText(nullptr, scale * em(), im(start + Vec2(0.25F * em(), 1)), packed(kDim),
                  words.c_str());
  }

  ImDrawList& list_;
  Vec2 low_;
  Vec2 size_;
  Range x_;
  Range y_;
  bool visible_ = true;
};

struct Trace {
  const History::Series* series;
  Colour colour;
};

Colour colour_in(const Chart& chart, size_t index) {
  return index < chart.colours.size() ? chart.colours[index]
                                      : palette(static_cast<uint32_t>(index));
}

std::vector<Trace> traces_of(const Chart& chart, const History& history) {
  std::vector<Trace> traces;
  for (size_t i = 0; i < chart.names.size(); ++i) {
    const History::Series* series = history.find(chart.names[i]);
    if (series != nullptr) traces.push_back({series, colour_in(chart, i)});
  }
  return traces;
}

void show_latest(const Trace& trace) {
  text(spaced(trace.series->name), trace.colour);
  text_at_right(number_text(trace.series->values.back()) + ' ');
}

void show_over_time(const Values& steps, const std::vector<Trace>& traces, bool stacked,
                    float height) {
  std::vector<Values> heights{Values(steps.size())};
  Range range = stacked ? Range{0, 0} : Range{};
  for (const Trace& trace : traces) {
    Values values = trace.series->values;
    if (stacked) std::ranges::transform(values, heights.back(), values.begin(), std::plus());
    range.include(values);
    heights.push_back(std::move(values));
  }
  const Plot plot(height, range_of(steps), range);
  for (size_t k = 0; k < traces.size(); ++k) {
    if (!stacked) plot.curve(steps, heights[k + 1], traces[k].colour);
    for (size_t i = 1; stacked && i < steps.size(); ++i) {
      plot.bar(steps[i - 1], steps[i], heights[k][i], heights[k + 1][i], traces[k].colour);
    }
  }
  plot.label_y();
  if (const auto sample = plot.hovered(steps)) {
    std::string words = "step " + number_text(steps[*sample]);
    for (const Trace& trace : traces) {
      words +=
          fmt::format("\n{}: {:.8g}", spaced(trace.series->name), trace.series->values[*sample]);
    }
    tooltip(words);
  }
  plot.label_x("step ");
}

void show_phase(const Trace& across, const Trace& up) {
  const Values& xs = across.series->values;
  const Values& ys = up.series->values;
  text(fmt::format("{} against {}", spaced(up.series->name), spaced(across.series->name)), kDim);
  const Plot plot(9, range_of(xs), range_of(ys));
  plot.curve(xs, ys, rgb(0x56B4E9, 170));
  plot.dot(xs.back(), ys.back(), 0.22F, rgb(0xFFFFFF));
  plot.label_y();
  plot.label_x();
}

void show_histograms(const Chart& chart, const ChartData& chart_data) {
  for (size_t k = 0; k < chart_data.distributions.size(); ++k) {
    const auto& [counts, spread] = chart_data.distributions[k];
    text(spaced(chart.names[k]), colour_in(chart, k));
    if (spread.count == 0) continue;
    text_at_right(fmt::format("{:.3g} to {:.3g} ", spread.least, spread.most));
    const Plot plot(2.6F, {0, kHistogramBins}, {0, static_cast<double>(std::ranges::max(counts))});
    tooltip("mean " + number_text(spread.sum / spread.count));
    for (uint32_t bin = 0; bin < kHistogramBins; ++bin) {
      plot.bar(bin + 0.08, bin + 0.92, 0, counts[bin], colour_in(chart, k));
    }
  }
}

void show_scatter(ViewerState& state, size_t index, const ChartData& chart_data) {
  const Chart& chart = state.received.report.display.charts[index];
  auto& axes =
      state.panels.next_request.scatter_axes.try_emplace(index, std::array<size_t, 2>{0, 1})
          .first->second;
  for (const size_t axis : {1, 0}) {
    ImGui::SetNextItemWidth(7.5F * em());
    if (ImGui::BeginCombo(axis == 1 ? "against" : "##across", chart.names.at(axes[axis]).c_str())) {
      for (size_t i = 0; i < chart.names.size(); ++i) {
        if (!ImGui::Selectable(chart.names[i].c_str(), i == axes[axis])) continue;
        axes[axis] = i;
        state.requests.frame = true;
      }
      ImGui::EndCombo();
    }
    if (axis == 1) ImGui::SameLine();
  }
  Range x;
  Range y;
  for (const Vec2 point : chart_data.points) {
    x.include({point.x});
    y.include({point.y});
  }
  const Plot plot(10, x, y);
  for (const Vec2 point : chart_data.points) plot.dot(point.x, point.y, 0.13F, rgb(0x56B4E9, 150));
  plot.label_y();
  plot.label_x();
}

void show_chart(ViewerState& state, size_t index) {
  using Kind = Chart::Kind;
  const Chart& chart = state.received.report.display.charts[index];
  if (chart.kind == Kind::kHistograms || chart.kind == Kind::kScatter) {
    state.panels.next_request.wants_charts = true;
    if (index >= state.received.charts.size()) return;
    if (chart.kind == Kind::kHistograms) show_histograms(chart, state.received.charts[index]);
    if (chart.kind == Kind::kScatter && chart.names.size() > 1) {
      show_scatter(state, index, state.received.charts[index]);
    }
    return;
  }
  const std::vector<Trace> traces = traces_of(chart, state.received.history);
  if (chart.kind == Kind::kPhase) {
    if (traces.size() > 1) show_phase(traces[0], traces[1]);
    return;
  }
  show_over_time(state.received.history.steps(), traces, chart.kind == Kind::kStacked, 6);
  for (const Trace& trace : traces) show_latest(trace);
}

}  // namespace

void show_plots(ViewerState& state) {
  const std::vector<Chart>& charts = state.received.report.display.charts;
  for (size_t index = 0; index < charts.size(); ++index) {
    ImGui::PushID(static_cast<int>(index));
    std::string title = charts[index].title;
    title[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(title[0])));
    if (ImGui::CollapsingHeader(title.c_str(), ImGuiTreeNodeFlags_DefaultOpen)) {
      show_chart(state, index);
    }
    ImGui::PopID();
  }
  if (!ImGui::CollapsingHeader("Every metric", ImGuiTreeNodeFlags_DefaultOpen)) return;
  for (const History::Series& series : state.received.history.series()) {
    show_latest({&series, kDim});
    // One that has never changed needs no plot.
    if (const Range range = range_of(series.values); range.high > range.low) {
      show_over_time(state.received.history.steps(), {{&series, kAccent}}, false, 3);
    }
  }
}

}  // namespace biotope::ui
