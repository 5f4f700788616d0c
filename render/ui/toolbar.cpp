#include <array>

#include <fmt/format.h>

#include "render/ui/panels.hpp"
#include "render/ui/widgets.hpp"

namespace biotope::ui {
namespace {

struct ToolButton {
  Tool tool;
  const char* label;
  const char* help;
};

constexpr std::array<ToolButton, 6> kTools{{
    {Tool::kSelect, "Select", "Click to inspect, and drag to move the camera (1)"},
    {Tool::kMove, "Move", "Drag something to a new place (2)"},
    {Tool::kBrush, "Brush", "Add to the world (3)"},
    {Tool::kErase, "Erase", "Take away what is under the brush (4)"},
    {Tool::kBond, "Bond", "Click two atoms to join them, or to cut their bond (5)"},
    {Tool::kForce, "Force", "Stir, pull or push what is under the brush (6)"},
}};

/// Goes on along the row if there is room for so much, and otherwise starts another.
void next_group(float width) {
  const float gap = 1.2F * em();
  const float end = ImGui::GetWindowWidth() - ImGui::GetStyle().WindowPadding.x;
  if (ImGui::GetItemRectMax().x + gap + width <= end) ImGui::SameLine(0, gap);
}

float width_of(const std::vector<const char*>& buttons) {
  const ImGuiStyle& style = ImGui::GetStyle();
  float width = -style.ItemSpacing.x;
  for (const char* label : buttons) {
    width += ImGui::CalcTextSize(label).x + 2 * style.FramePadding.x + style.ItemSpacing.x;
  }
  return width;
}

bool button(const char* label, const char* help, bool on = false, float width = 0) {
  const bool pressed = toggle_button(label, on, width);
  tooltip(help);
  return pressed;
}

void show_file_menu(ViewerState& state) {
  if (ImGui::Button("File")) ImGui::OpenPopup("file");
  if (!ImGui::BeginPopup("file")) return;
  if (ImGui::MenuItem("Open...", "Ctrl+O")) state.panels.dialog = Dialog::kOpen;
  if (ImGui::MenuItem("Save checkpoint...", "Ctrl+S"))
    state.panels.dialog = Dialog::kSaveCheckpoint;
  if (ImGui::MenuItem("Save scene...", "Ctrl+E")) state.panels.dialog = Dialog::kSaveScene;
  if (ImGui::MenuItem("Save replay...")) state.panels.dialog = Dialog::kSaveReplay;
  ImGui::Separator();
  if (ImGui::MenuItem("Screenshot", "P")) state.requests.screenshot = true;
  ImGui::MenuItem("Record a film", "V", &state.requests.film);
  ImGui::Separator();
  if (ImGui::MenuItem("Quit", "Ctrl+Q")) state.requests.quit = true;
  ImGui::EndPopup();
}

void show_time_buttons(ViewerState& state) {
  next_group(width_of({"Pause", "Step", "Restart"}));
  if (button(state.controls.paused ? "Run###run" : "Pause###run", "Space", state.controls.paused,
             width_of({"Pause"}))) {
    state.set_paused(!state.controls.paused);
  }
  ImGui::SameLine();
  if (button("Step", "Take one step (N)")) state.step_once();
  ImGui::SameLine();
  if (button("Restart", "Start again, with the seed on the World page (Ctrl+R)")) {
    state.restart(state.controls.next_seed);
  }
}

void show_tools(ViewerState& state) {
  std::vector<const char*> labels;
  for (const ToolButton& one : kTools) {
    if (state.can_use(one.tool)) labels.push_back(one.label);
  }
  next_group(width_of(labels));
  for (const auto& [tool, label, help] : kTools) {
    if (!state.can_use(tool)) continue;
    if (tool != kTools.front().tool) ImGui::SameLine();
    if (button(label, help, state.tools.tool == tool)) state.tools.tool = tool;
  }
}

void show_pace(ViewerState& state) {
  const float width = 11 * em();
  next_group(width);
  auto steps = static_cast<int>(state.look().steps_per_frame);
  ImGui::SetNextItemWidth(width);
  if (ImGui::SliderInt("##pace", &steps, 1, 1000,
                       steps == 1 ? "%d step a frame" : "%d steps a frame",
                       ImGuiSliderFlags_Logarithmic)) {
    state.set("look.steps_per_frame", int64_t{steps});
  }
  tooltip("Comma and full stop halve and double it");
  next_group(width_of({"Full speed"}));
  if (button("Full speed", "Step on between frames, as fast as the world can (T)",
             state.controls.full_speed)) {
    state.controls.full_speed = !state.controls.full_speed;
  }
}

void show_scrubber(ViewerState& state) {
  const Report& report = state.received.report;
  const float width = 16 * em();
  next_group(width);
  ImGui::SetNextItemWidth(width);
  const uint64_t first = 1;
  uint64_t frame = report.frame + 1;
  if (ImGui::SliderScalar("##frame", ImGuiDataType_U64, &frame, &first, &report.frames,
                          fmt::format("frame %llu of {}", report.frames).c_str(),
                          ImGuiSliderFlags_AlwaysClamp)) {
    if (!state.controls.paused) state.set_paused(true);
    state.send(Seek{frame - 1});
  }
}

}  // namespace

void show_toolbar(ViewerState& state) {
  show_file_menu(state);
  ImGui::SameLine();
  if (button((state.facts().source + "###scene").c_str(), "Browse the scenes (B)", false, 9 * em()))
    state.panels.dialog = Dialog::kScenes;
  show_time_buttons(state);
  show_tools(state);
  next_group(width_of({"Keys"}));
  if (button("Keys", "What the mouse and the keys do (F1)", state.panels.shows_help)) {
    state.panels.shows_help = !state.panels.shows_help;
  }
  if (state.received.report.frames > 0) {
    show_scrubber(state);
  } else {
    show_pace(state);
  }
  next_group(width_of({"Panel"}));
  if (button("Panel", "Plots, parameters and the look (I)", state.panels.has_side))
    state.panels.shows_side = !state.panels.has_side;
}

}  // namespace biotope::ui
