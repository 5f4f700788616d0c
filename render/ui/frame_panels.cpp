#include <algorithm>

#include <fmt/format.h>

#include "render/gl.hpp"
#include "render/ui/panels.hpp"
#include "render/ui/widgets.hpp"
#include "sim/engine/text.hpp"

namespace biotope::ui {
namespace {

void show_status(const ViewerState& state) {
  // What does not fit whole is left out.
  const auto fits = [](float width) { return width <= ImGui::GetContentRegionAvail().x; };
  const auto figure = [&](const char* name, const std::string& value, float width) {
    if (!fits(width * em())) return;
    const float start = ImGui::GetCursorPosX();
    text(name, kDim);
    ImGui::SameLine();
    text(value);
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX() + em(), start + width * em()));
  };
  const auto rate = [&](const Rate& of) {
    return state.controls.paused ? "-"
                                 : fmt::format("{:.{}f}", of.value(), of.value() < 10 ? 1 : 0);
  };
  const auto whole = static_cast<uint64_t>(state.received.running_seconds);
  if (state.requests.film) {
    text("recording: V stops", kAlarm);
    ImGui::SameLine(0, em());
  }
  figure("step", number_text(static_cast<double>(state.received.report.step)), 7);
  figure("simulated time", number_text(state.received.report.time), 11.5F);
  figure("real time", fmt::format("{}:{:02}", whole / 60, whole % 60), 8);
  figure("steps/s", rate(state.received.step_rate), 7);
  figure("frames/s", rate(state.frames.rate), 7);
  const std::string& device = state.facts().device;
  if (fits(ImGui::CalcTextSize(device.c_str()).x)) text(device, kDim);
}

void show_pages(ViewerState& state) {
  using Page = std::pair<const char*, void (*)(ViewerState&)>;
  if (!ImGui::BeginTabBar("pages")) return;
  for (const auto& [name, show] : {Page{"Plots", show_plots}, Page{"World", show_world_controls},
                                   Page{"Look", show_look_controls}, Page{"Speed", show_speed}}) {
    if (!ImGui::BeginTabItem(name)) continue;
    ImGui::BeginChild(name);
    show(state);
    ImGui::EndChild();
    ImGui::EndTabItem();
  }
  ImGui::EndTabBar();
}

}  // namespace

Area show_frame_panels(ViewerState& state, Vec2 window) {
  const bool had_charts = std::exchange(state.panels.next_request.wants_charts, false);
  state.panels.next_request.wants_stages = false;
  if (!state.panels.shown || window.x < 24 * em() || window.y < 14 * em()) return {{}, window};

  const Vec2 padding = vec(ImGui::GetStyle().WindowPadding);
  const float margin = std::round(0.7F * padding.y);
  constexpr auto kBar = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {padding.x, margin});
  // In a narrow window it takes several rows.
  begin_panel("toolbar", {}, {window.x, 0}, {}, kBar);
  show_toolbar(state);
  const float top = std::round(ImGui::GetItemRectMax().y + margin);
  ImGui::End();

  const float bottom = std::round(em() + 2 * margin);
  state.panels.has_side = state.panels.shows_side.value_or(window.x >= 46 * em());
  const float side = state.panels.has_side ? std::round(22 * em()) : 0;
  const Area picture{{0, top}, window - Vec2(side, top + bottom)};
  begin_panel("status", {0, window.y - bottom}, {window.x, bottom}, {}, kBar);
  show_status(state);
  ImGui::End();
  ImGui::PopStyleVar();
  if (side > 0) {
    begin_panel("side", {picture.size.x, top}, {side, picture.size.y});
    show_pages(state);
    ImGui::End();
  }
  state.requests.frame |= state.panels.next_request.wants_charts && !had_charts;
  return picture;
}

void show_speed(ViewerState& state) {
  state.panels.next_request.wants_stages = true;
  const auto fact = [](const char* name, const std::string& value) {
    text(name, kDim);
    ImGui::SameLine(6 * em());
    wrapped_text(value, rgb(0xE4E8F0));
  };
  fact("back end", state.facts().backend);
  fact("device", state.facts().device);
  fact("memory", format_bytes(static_cast<double>(state.received.report.used_bytes)));
  fact("drawn by", gl::renderer_name());
  fact("from", state.frames.route);
  fact("drawing", fmt::format("{:.1f} ms a frame", 1e3 * state.frames.drawing_seconds));

  heading("Milliseconds a frame, by stage");
  double total = 0;
  for (const StageTime& stage : state.received.stages) total += stage.seconds;
  for (const StageTime& stage : state.received.stages) {
    ImGui::AlignTextToFramePadding();
    text(stage.name);
    ImGui::SameLine(8 * em());
    ImGui::ProgressBar(total > 0 ? static_cast<float>(stage.seconds / total) : 0, {8 * em(), 0},
                       "");
    text_at_right(fmt::format("{:.2f}", 1e3 * stage.seconds));
  }
  text("all", kDim);
  text_at_right(fmt::format("{:.2f}", 1e3 * total));
  if (state.facts().backend == "cuda") {
    wrapped_text("Timing launches kernels one by one, so steps are slower while this page is open.",
                 kDim);
  }
}

void show_tool_options(ViewerState& state, const Area& picture) {
  if (!state.has_ring()) return;
  begin_panel("tool", picture.low + 0.7F * em(), {12 * em(), 0});
  const std::vector<Brush>& brushes = state.received.report.display.brushes;
  for (uint32_t i = 0; state.tools.tool == Tool::kBrush && i < brushes.size(); ++i) {
    const Vec2 dot = vec(ImGui::GetCursorScreenPos()) + 0.5F * em();
    if (ImGui::Selectable(("     " + brushes[i].name).c_str(), state.tools.brush == i))
      state.tools.brush = i;
    tooltip(brushes[i].help);
    ImGui::GetWindowDrawList()->AddCircleFilled(im(dot), 0.35F * em(), packed(brushes[i].colour));
  }
  using Force = std::pair<const char*, Edit::Kind>;
  for (const auto& [name, kind] :
       {Force{"stir", Edit::Kind::kStir}, Force{"pull", Edit::Kind::kPull},
        Force{"push", Edit::Kind::kPush}}) {
    if (state.tools.tool == Tool::kForce && ImGui::Selectable(name, state.tools.force == kind))
      state.tools.force = kind;
  }
  constexpr auto kFlags = ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp;
  ImGui::PushItemWidth(-1);
  ImGui::SliderFloat("##radius", &state.tools.brush_pixels, 2, 500, "radius %.0f px", kFlags);
  if (state.tools.tool == Tool::kBrush) {
    ImGui::SliderInt("##amount", &state.tools.brush_amount, 1, 1000, "up to %d a dab", kFlags);
  }
  if (state.tools.tool == Tool::kForce)
    ImGui::SliderFloat("##strength", &state.tools.force_strength, 0.01F, 2, "strength %.2f",
                       kFlags);
  ImGui::PopItemWidth();
  ImGui::End();
}

void show_toasts(ViewerState& state, const Area& picture) {
  for (Toast& toast : state.panels.toasts) toast.age += ImGui::GetIO().DeltaTime;
  std::erase_if(state.panels.toasts,
                [](const Toast& toast) { return toast.age > (toast.message.is_error ? 30 : 6); });
  if (state.panels.toasts.empty()) return;
  begin_panel("toasts", picture.low + picture.size - 0.7F * em(), {}, {1, 1},
              ImGuiWindowFlags_NoInputs);
  ImGui::PushTextWrapPos(std::clamp(picture.size.x - 3 * em(), 4 * em(), 32 * em()));
  for (const Toast& toast : state.panels.toasts) {
    text(toast.message.text, toast.message.is_error ? kAlarm : rgb(0xE4E8F0));
  }
  ImGui::PopTextWrapPos();
  ImGui::End();
}

}  // namespace biotope::ui
