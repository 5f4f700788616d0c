// One table of keys, which both obeys them and explains them.
#include <algorithm>
#include <array>

#include <GLFW/glfw3.h>

#include "render/ui/panels.hpp"
#include "render/ui/widgets.hpp"

namespace biotope::ui {
namespace {

constexpr int kControl = GLFW_MOD_CONTROL;

/// Without a key it is only explained; without a description it shares the line before.
struct Binding {
  const char* shown;
  const char* description;
  int key = 0;
  void (*act)(ViewerState&) = nullptr;
  int modifiers = 0;
};

template <Tool kTool>
void choose_tool(ViewerState& state) {
  if (!state.can_use(kTool)) return state.tell({"This world has no such tool"});
  if (kTool == Tool::kBrush && state.tools.tool == kTool) {
    state.tools.brush = (state.tools.brush + 1) %
                        static_cast<uint32_t>(state.received.report.display.brushes.size());
  }
  if (kTool == Tool::kForce && state.tools.tool == kTool) {
    using enum Edit::Kind;
    state.tools.force = state.tools.force == kStir   ? kPull
                        : state.tools.force == kPull ? kPush
                                                     : kStir;
  }
  state.tools.tool = kTool;
}

void scale_pace(ViewerState& state, double factor) {
  const double steps = std::clamp(state.look().steps_per_frame * factor, 1.0, 1e5);
  state.set("look.steps_per_frame", static_cast<int64_t>(steps));
}

void scale_brush(ViewerState& state, float factor) {
  state.tools.brush_pixels = std::clamp(state.tools.brush_pixels * factor, 2.0F, 500.0F);
}

void back_out(ViewerState& state) {
  if (std::exchange(state.panels.shows_help, false)) return;
  state.panels.toasts.clear();
  state.deselect();
  state.tools.tool = Tool::kSelect;
}

void follow(ViewerState& state) {
  if (!state.tools.selection) return state.tell({"Click something first, and then follow it"});
  state.view.follows = !state.view.follows;
}

struct Section {
  const char* title;
  std::vector<Binding> bindings;
};

const std::array<Section, 4>& sections() {
  static const std::array<Section, 4> all{{
      {"Camera",
       {{"Drag", "Pan in 2D, orbit in 3D"},
        {"Right drag", "The same, with any tool"},
        {"Shift drag", "Pan"},
        {"Wheel", "Zoom at the cursor"},
        {"W A S D, Q E", "Fly; a drag then looks around"},
        {"Home", "Frame all", GLFW_KEY_HOME, [](ViewerState& state) { state.frame_all(); }},
        {"F", "Follow the selection", GLFW_KEY_F, follow},
        {"O", "Orbit slowly", GLFW_KEY_O, [](ViewerState& state) { state.toggle_orbit(); }},
        {"K", "Add a keyframe", GLFW_KEY_K, [](ViewerState& state) { state.add_keyframe(); }},
        {"C", "The scene's camera", GLFW_KEY_C,
         [](ViewerState& state) { state.run_camera_script(); }}}},
      {"Time",
       {{"Space", "Pause or run", GLFW_KEY_SPACE,
         [](ViewerState& state) { state.set_paused(!state.controls.paused); }},
        {"N", "Take one step", GLFW_KEY_N, [](ViewerState& state) { state.step_once(); }},
        {",  .", "Fewer or more steps a frame", GLFW_KEY_COMMA,
         [](ViewerState& state) { scale_pace(state, 0.5); }},
        {"", nullptr, GLFW_KEY_PERIOD, [](ViewerState& state) { scale_pace(state, 2); }},
        {"T", "Step at full speed, between frames", GLFW_KEY_T,
         [](ViewerState& state) { state.controls.full_speed = !state.controls.full_speed; }},
        // Not R alone, which is a slip away from the keys that fly.
        {"Ctrl+R", "Restart", GLFW_KEY_R,
         [](ViewerState& state) { state.restart(state.controls.next_seed); }, kControl}}},
      {"Tools",
       {{"1", "Select: click to inspect", GLFW_KEY_1, choose_tool<Tool::kSelect>},
        {"2", "Move", GLFW_KEY_2, choose_tool<Tool::kMove>},
        {"3", "Brush; again for the next kind", GLFW_KEY_3, choose_tool<Tool::kBrush>},
        {"4", "Erase", GLFW_KEY_4, choose_tool<Tool::kErase>},
        {"5", "Bond: join or cut two atoms", GLFW_KEY_5, choose_tool<Tool::kBond>},
        {"6", "Force; again to stir, pull or push", GLFW_KEY_6, choose_tool<Tool::kForce>},
        {"M", "Select atoms, or whole molecules", GLFW_KEY_M,
         [](ViewerState& state) { state.tools.whole_molecule = !state.tools.whole_molecule; }},
        {"[  ]", "A smaller or larger brush", GLFW_KEY_LEFT_BRACKET,
         [](ViewerState& state) { scale_brush(state, 0.8F); }},
        {"", nullptr, GLFW_KEY_RIGHT_BRACKET,
         [](ViewerState& state) { scale_brush(state, 1.25F); }},
        {"Delete", "Delete the selection", GLFW_KEY_DELETE,
         [](ViewerState& state) { state.remove_selection(); }},
        {"Esc", "Deselect, and clear messages", GLFW_KEY_ESCAPE, back_out}}},
      {"Window and files",
       {{"Tab", "Hide or show the panels", GLFW_KEY_TAB,
         [](ViewerState& state) { state.panels.shown = !state.panels.shown; }},
        {"I", "Hide or show the side panel", GLFW_KEY_I,
         [](ViewerState& state) { state.panels.shows_side = !state.panels.has_side; }},
        {"L", "Hide or show the legend", GLFW_KEY_L,
         [](ViewerState& state) { state.set("look.legend", !state.look().legend); }},
        {"B", "Browse the scenes", GLFW_KEY_B,
         [](ViewerState& state) { state.panels.dialog = Dialog::kScenes; }},
        {"G", "Outline the spatial hash", GLFW_KEY_G,
         [](ViewerState& state) { state.set("look.hash", !state.look().hash); }},
        {"F11", "Full screen", GLFW_KEY_F11,
         [](ViewerState& state) { state.requests.fullscreen = true; }},
        {"F1, H", "These keys", GLFW_KEY_F1,
         [](ViewerState& state) { state.panels.shows_help = !state.panels.shows_help; }},
        {"", nullptr, GLFW_KEY_H,
         [](ViewerState& state) { state.panels.shows_help = !state.panels.shows_help; }},
        {"P", "Screenshot", GLFW_KEY_P,
         [](ViewerState& state) { state.requests.screenshot = true; }},
        {"V", "Record a film, or stop", GLFW_KEY_V,
         [](ViewerState& state) { state.requests.film = !state.requests.film; }},
        {"Ctrl+O", "Open; or drop a file here", GLFW_KEY_O,
         [](ViewerState& state) { state.panels.dialog = Dialog::kOpen; }, kControl},
        {"Ctrl+S", "Save a checkpoint", GLFW_KEY_S,
         [](ViewerState& state) { state.panels.dialog = Dialog::kSaveCheckpoint; }, kControl},
        {"Ctrl+E", "Save the settings as a scene", GLFW_KEY_E,
         [](ViewerState& state) { state.panels.dialog = Dialog::kSaveScene; }, kControl},
        {"Ctrl+M", "Save the selected molecule", GLFW_KEY_M,
         [](ViewerState& state) {
           if (state.tools.selection && state.received.report.display.can_bond)
             state.panels.dialog = Dialog::kSaveMolecule;
         },
         kControl},
        {"Ctrl+Q", "Quit", GLFW_KEY_Q, [](ViewerState& state) { state.requests.quit = true; },
         kControl}}},
  }};
  return all;
}

bool may_repeat(int key) {
  return key == GLFW_KEY_N || key == GLFW_KEY_LEFT_BRACKET || key == GLFW_KEY_RIGHT_BRACKET;
}

void show_section(const Section& section) {
  ImGui::Dummy({20 * em(), 0.2F * em()});
  text(section.title, kAccent);
  for (const Binding& binding : section.bindings) {
    if (binding.description == nullptr) continue;
    text(binding.shown);
    ImGui::SameLine(6.8F * em());
    text(binding.description, kDim);
  }
}

}  // namespace

void obey_keys(ViewerState& state, const std::vector<KeyPress>& presses) {
  if (state.panels.dialog != Dialog::kNone) {
    const bool enters = std::ranges::any_of(
        presses, [](KeyPress press) { return press.key == GLFW_KEY_ENTER && !press.repeats; });
    if (state.panels.dialog == Dialog::kDiscard && enters) state.confirm_discard();
    if (std::ranges::count(presses, GLFW_KEY_ESCAPE, &KeyPress::key) > 0)
      state.panels.dialog = Dialog::kNone;
    return;
  }
  if (ImGui::GetIO().WantTextInput) return;
  for (const KeyPress& press : presses) {
    if (press.repeats && !may_repeat(press.key)) continue;
    const int modifiers = press.modifiers & (kControl | GLFW_MOD_ALT | GLFW_MOD_SUPER);
    for (const Section& section : sections()) {
      for (const Binding& binding : section.bindings) {
        if (binding.key == press.key && binding.modifiers == modifiers) binding.act(state);
      }
    }
  }
}

void show_help(ViewerState& state, Vec2 window) {
  if (!state.panels.shows_help) return;
  ImGui::SetNextWindowSizeConstraints({}, im(window));
  // It may lie over panels of its own colour.
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  begin_panel("help", window / 2.0F, {}, Vec2(0.5F));
  ImGui::PopStyleVar();
  for (size_t column = 0; column < 2; ++column) {
    if (column > 0 && window.x > 45 * em()) ImGui::SameLine(0, 1.5F * em());
    ImGui::BeginGroup();
    show_section(sections()[2 * column]);
    show_section(sections()[2 * column + 1]);
    ImGui::EndGroup();
  }
  ImGui::End();
}

}  // namespace biotope::ui
