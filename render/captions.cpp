#include "render/captions.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

constexpr ImU32 kPlate = IM_COL32(10, 13, 22, 215);
constexpr ImU32 kInk = IM_COL32(228, 232, 240, 255);
constexpr ImU32 kFaintInk = IM_COL32(160, 172, 194, 255);

bool is_over_time(const Chart& chart) {
  return chart.kind == Chart::Kind::kLines || chart.kind == Chart::Kind::kStacked;
}

void add_plate(ImDrawList& list, Vec2 low, Vec2 size) {
  const float em = ImGui::GetFontSize();
  list.AddRectFilled({low.x - 0.6F * em, low.y - 0.4F * em},
                     {low.x + size.x + 0.6F * em, low.y + size.y + 0.4F * em}, kPlate, 0.4F * em);
}

constexpr size_t kMostSwatches = 12;

void add_ramp(ImDrawList& list, const Legend& legend, Vec2 corner, Vec2 size) {
  constexpr int kPieces = 4;
  for (int piece = 0; piece < kPieces; ++piece) {
    const float from = static_cast<float>(piece) / kPieces;
    const float to = static_cast<float>(piece + 1) / kPieces;
    const ImU32 left = packed(along(*legend.ramp, from));
    const ImU32 right = packed(along(*legend.ramp, to));
    list.AddRectFilledMultiColor({corner.x + from * size.x, corner.y + 0.2F * size.y},
                                 {corner.x + to * size.x, corner.y + 0.8F * size.y}, left, right,
                                 right, left);
  }
  const std::string high = fmt::format("{:.4g}", legend.high);
  list.AddText({corner.x, corner.y + size.y}, kInk, fmt::format("{:.4g}", legend.low).c_str());
  list.AddText({corner.x + size.x - ImGui::CalcTextSize(high.c_str()).x, corner.y + size.y}, kInk,
               high.c_str());
}

void add_legend(ImDrawList& list, const Legend& legend, float bottom) {
  const float em = ImGui::GetFontSize();
  const float line = std::round(1.25F * em);
  const size_t swatches = std::min(legend.swatches.size(), kMostSwatches);
  float width = std::max(ImGui::CalcTextSize(legend.title.c_str()).x, legend.ramp ? 9 * em : 0);
  for (size_t i = 0; i < swatches; ++i) {
    width = std::max(width, 1.1F * em + ImGui::CalcTextSize(legend.swatches[i].name.c_str()).x);
  }
  const float height = line * static_cast<float>(1 + swatches + (legend.ramp ? 2 : 0));
  Vec2 at(std::round(1.4F * em), std::round(bottom - 1.1F * em - height));
  list.AddRectFilled({at.x - 0.6F * em, at.y - 0.45F * em},
                     {at.x + width + 0.6F * em, at.y + height + 0.3F * em}, kPlate, 0.4F * em);
  list.AddText({at.x, at.y}, kFaintInk, legend.title.c_str());

  for (size_t i = 0; i < swatches; ++i) {
    at.y += line;
    list.AddCircleFilled({at.x + 0.35F * em, at.y + 0.52F * em}, 0.35F * em,
                         packed(legend.swatches[i].colour));
    list.AddText({at.x + 1.1F * em, at.y}, kInk, legend.swatches[i].name.c_str());
  }
  if (legend.ramp) add_ramp(list, legend, {at.x, at.y + line}, {width, line});
}

/// In one row along the bottom, for a picture that the usual legend would cover too much of.
void add_legend_row(ImDrawList& list, const Legend& legend, Vec2 size) {
  const float em = ImGui::GetFontSize();
  Vec2 at(0.5F * em, size.y - 1.2F * em);
  list.AddRectFilled({0, size.y - 1.4F * em}, {size.x, size.y}, kPlate);
  const auto write = [&](const std::string& words, ImU32 ink) {
    list.AddText({at.x, at.y}, ink, words.c_str());
    at.x += ImGui::CalcTextSize(words.c_str()).x + 0.7F * em;
  };
  write(legend.title, kFaintInk);
  const auto dot = [&](Colour colour) {
    list.AddCircleFilled({at.x + 0.35F * em, at.y + 0.52F * em}, 0.35F * em, packed(colour));
    at.x += 0.9F * em;
  };
  for (const Legend::Swatch& swatch : legend.swatches) {
    dot(swatch.colour);
    write(swatch.name, kInk);
  }
  for (int stop = 0; legend.ramp && stop < 3; ++stop) {
    const float share = static_cast<float>(stop) / 2;
    dot(along(*legend.ramp, share));
    write(fmt::format("{:.4g}", std::lerp(legend.low, legend.high, share)), kInk);
  }
}

void add_heading(ImDrawList& list, const Captions& captions, Vec2 size) {
  const float em = ImGui::GetFontSize();
  std::string clock;
  if (captions.look.clock) {
    clock = fmt::format("step {}", captions.step);
    if (captions.time != static_cast<double>(captions.step))
      clock += fmt::format(", time {:.1f}", captions.time);
  }
  const std::string& title = captions.look.title;
  if (title.empty() && clock.empty()) return;
  ImFont& large = *ImGui::GetIO().Fonts->Fonts.back();
  const float wrap = size.x - 2.8F * em;
  const ImVec2 extent =
      title.empty() ? ImVec2() : large.CalcTextSizeA(kTitleScale * em, wrap, wrap, title.c_str());
  const Vec2 at(std::round(1.4F * em), std::round(1.2F * em));
  add_plate(list, at,
            {std::max(extent.x, ImGui::CalcTextSize(clock.c_str()).x),
             extent.y + (clock.empty() ? 0 : 1.25F * em)});
  list.AddText(&large, kTitleScale * em, {at.x, at.y}, kInk, title.c_str(), nullptr, wrap);
  list.AddText({at.x, at.y + extent.y + 0.2F * em}, kFaintInk, clock.c_str());
}

/// Of 1, 2 or 5 times a power of ten, and at most a sixth of the picture's width.
void add_scale_bar(ImDrawList& list, const Camera& camera, Vec2 size) {
  const float em = ImGui::GetFontSize();
  const double per_length = size.y / camera.pose.span;
  const double most = size.x / 6 / per_length;
  const double power = std::pow(10.0, std::floor(std::log10(most)));
  const double length = power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
  const auto width = static_cast<float>(length * per_length);
  const Vec2 at((size.x - width) / 2, size.y - 2.9F * em);
  const std::string label = fmt::format("{:g}", length);
  add_plate(list, at, {width, 1.6F * em});
  list.AddText({(size.x - ImGui::CalcTextSize(label.c_str()).x) / 2, at.y}, kInk, label.c_str());
  list.AddRectFilled({at.x, at.y + 1.3F * em}, {at.x + width, at.y + 1.5F * em}, kInk);
}

void add_plot(ImDrawList& list, const Chart& chart, const History& history, Vec2 picture) {
  const std::vector<double>& steps = history.steps();
  if (steps.size() < 2) return;
  const bool stacked = chart.kind == Chart::Kind::kStacked;
  std::vector<std::vector<double>> tops{std::vector<double>(steps.size())};
  double low = stacked ? 0 : HUGE_VAL;
  double high = -HUGE_VAL;
  for (const std::string& name : chart.names) {
    const History::Series* series = history.find(name);
    if (series == nullptr) return;
    std::vector<double> values = series->values;
    if (stacked) std::ranges::transform(values, tops.back(), values.begin(), std::plus());
    low = std::min(low, std::ranges::min(values));
    high = std::max(high, std::ranges::max(values));
    tops.push_back(std::move(values));
  }

  const float em = ImGui::GetFontSize();
  const Vec2 size(std::min(19 * em, 0.4F * picture.x), 6 * em);
  const Vec2 corner = picture - size - Vec2(1.4F * em, 2.5F * em);
  add_plate(list, corner - Vec2(0, 1.4F * em), size + Vec2(0, 2.7F * em));
  const auto at = [&](size_t sample, double value) {
    const double across = (steps[sample] - steps.front()) / (steps.back() - steps.front());
    const float up =
        high > low ? saturated(static_cast<float>((value - low) / (high - low))) : 0.5F;
    return ImVec2(corner.x + size.x * static_cast<float>(across), corner.y + size.y * (1 - up));
  };
  for (uint32_t k = 0; k < chart.names.size(); ++k) {
    const ImU32 colour = packed(k < chart.colours.size() ? chart.colours[k] : palette(k));
    for (size_t i = 1; i < steps.size(); ++i) {
      if (stacked) list.AddRectFilled(at(i - 1, tops[k + 1][i]), at(i, tops[k][i]), colour);
      if (!stacked)
        list.AddLine(at(i - 1, tops[k + 1][i - 1]), at(i, tops[k + 1][i]), colour, em / 9);
    }
  }
  const auto row = [&](float y, const std::string& left, const std::string& right) {
    list.AddText({corner.x, y}, kFaintInk, left.c_str());
    list.AddText({corner.x + size.x - ImGui::CalcTextSize(right.c_str()).x, y}, kFaintInk,
                 right.c_str());
  };
  row(corner.y - 1.4F * em, chart.title, fmt::format("{:.3g} to {:.3g}", low, high));
  row(corner.y + size.y + 0.25F * em, fmt::format("step {:.0f}", steps.front()),
      fmt::format("{:.0f}", steps.back()));
}

}  // namespace

Chart chart_named(const std::string& name, const Display& display) {
  for (const Chart& chart : display.charts) {
    if (is_over_time(chart) && lower_case(chart.title) == lower_case(name)) return chart;
  }
  return {Chart::Kind::kLines, name, {name}};
}

void check_plot(const std::string& name, const Display& display, const Metrics& metrics) {
  std::vector<std::string> names;
  for (const Chart& chart : display.charts) {
    if (is_over_time(chart)) names.push_back(lower_case(chart.title));
  }
  if (name.empty() || std::ranges::count(names, lower_case(name)) > 0) return;
  for (const Metric& metric : metrics) names.push_back(metric.name);
  if (std::ranges::count(names, name) > 0) return;
  throw InputError(fmt::format("look.plot names no chart or metric '{}'{} (there are {})", name,
                               suggestion(name, names), fmt::join(names, ", ")));
}

void add_captions(ImDrawList& list, const Captions& captions, Vec2 size) {
  const float em = ImGui::GetFontSize();
  if (size.y < 12 * em || size.x < 16 * em) return;
  const Look& look = captions.look;
  const Legend& legend = captions.legend;
  if (look.legend && !(legend.title.empty() && legend.swatches.empty())) {
    if (size.y < 30 * em) {
      add_legend_row(list, legend, size);
    } else {
      add_legend(list, legend, size.y);
    }
  }
  add_heading(list, captions, size);
  if (look.scale_bar) add_scale_bar(list, captions.camera, size);
  if (!look.plot.empty())
    add_plot(list, chart_named(look.plot, captions.display), captions.history, size);
}

}  // namespace biotope
