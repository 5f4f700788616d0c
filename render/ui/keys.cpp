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
  void (*act)(Desk&) = nullptr;
  int modifiers = 0;
};

template <Tool kTool>
void choose_tool(Desk& desk) {
  if (!desk.can_use(kTool)) return desk.tell({"This world has no such tool"});
  if (kTool == Tool::kBrush && desk.tool == kTool) {
    desk.brush = (desk.brush + 1) % static_cast<uint32_t>(desk.report.display.brushes.size());
  }
  desk.tool = kTool;
}

void scale_pace(Desk& desk, double factor) {
  const double steps = std::clamp(desk.look().steps_per_frame * factor, 1.0, 1e5);
  desk.set("look.steps_per_frame", static_cast<int64_t>(steps));
}

void scale_brush(Desk& desk, float factor) {
  desk.brush_pixels = std::clamp(desk.brush_pixels * factor, 2.0F, 500.0F);
}

void back_out(Desk& desk) {
  if (std::exchange(desk.shows_help, false)) return;
  desk.toasts.clear();
  desk.deselect();
  desk.tool = Tool::kSelect;
}

void follow(Desk& desk) {
  if (!desk.selection) return desk.tell({"Click something first, and then follow it"});
  desk.follows = !desk.follows;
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
        {"Home", "Frame all", GLFW_KEY_HOME, [](Desk& desk) { desk.frame_all(); }},
        {"F", "Follow the selection", GLFW_KEY_F, follow},
        {"O", "Orbit slowly", GLFW_KEY_O, [](Desk& desk) { desk.toggle_orbit(); }},
        {"K", "Add a keyframe", GLFW_KEY_K, [](Desk& desk) { desk.add_keyframe(); }},
        {"C", "The scene's camera", GLFW_KEY_C, [](Desk& desk) { desk.run_camera_script(); }}}},
      {"Time",
       {{"Space", "Pause or run", GLFW_KEY_SPACE,
         [](Desk& desk) { desk.set_paused(!desk.paused); }},
        {"N", "Take one step", GLFW_KEY_N, [](Desk& desk) { desk.step_once(); }},
        {",  .", "Fewer or more steps a frame", GLFW_KEY_COMMA,
         [](Desk& desk) { scale_pace(desk, 0.5); }},
        {"", nullptr, GLFW_KEY_PERIOD, [](Desk& desk) { scale_pace(desk, 2); }},
        // Not R alone, which is a slip away from the keys that fly.
        {"Ctrl+R", "Restart", GLFW_KEY_R, [](Desk& desk) { desk.restart(desk.next_seed); },
         kControl}}},
      {"Tools",
       {{"1", "Select: click to inspect", GLFW_KEY_1, choose_tool<Tool::kSelect>},
        {"2", "Move", GLFW_KEY_2, choose_tool<Tool::kMove>},
        {"3", "Brush; again for the next kind", GLFW_KEY_3, choose_tool<Tool::kBrush>},
        {"4", "Erase", GLFW_KEY_4, choose_tool<Tool::kErase>},
        {"5", "Bond: join or cut two atoms", GLFW_KEY_5, choose_tool<Tool::kBond>},
        {"M", "Select atoms, or whole molecules", GLFW_KEY_M,
         [](Desk& desk) { desk.whole_molecule = !desk.whole_molecule; }},
        {"[  ]", "A smaller or larger brush", GLFW_KEY_LEFT_BRACKET,
         [](Desk& desk) { scale_brush(desk, 0.8F); }},
        {"", nullptr, GLFW_KEY_RIGHT_BRACKET, [](Desk& desk) { scale_brush(desk, 1.25F); }},
        {"Delete", "Delete the selection", GLFW_KEY_DELETE,
         [](Desk& desk) { desk.remove_selection(); }},
        {"Esc", "Deselect, and clear messages", GLFW_KEY_ESCAPE, back_out}}},
      {"Window and files",
       {{"Tab", "Hide or show the panels", GLFW_KEY_TAB,
         [](Desk& desk) { desk.shows_panels = !desk.shows_panels; }},
        {"G", "Outline the spatial hash", GLFW_KEY_G,
         [](Desk& desk) { desk.set("look.hash", !desk.look().hash); }},
        {"F11", "Full screen", GLFW_KEY_F11, [](Desk& desk) { desk.wants_fullscreen = true; }},
        {"F1, H", "These keys", GLFW_KEY_F1,
         [](Desk& desk) { desk.shows_help = !desk.shows_help; }},
        {"", nullptr, GLFW_KEY_H, [](Desk& desk) { desk.shows_help = !desk.shows_help; }},
        {"P", "Screenshot", GLFW_KEY_P, [](Desk& desk) { desk.wants_screenshot = true; }},
        {"V", "Record a film, or stop", GLFW_KEY_V,
         [](Desk& desk) { desk.wants_film = !desk.wants_film; }},
        {"Ctrl+O", "Open; or drop a file here", GLFW_KEY_O,
         [](Desk& desk) { desk.dialog = Dialog::kOpen; }, kControl},
        {"Ctrl+S", "Save a checkpoint", GLFW_KEY_S,
         [](Desk& desk) { desk.dialog = Dialog::kSaveCheckpoint; }, kControl},
        {"Ctrl+E", "Save the settings as a scene", GLFW_KEY_E,
         [](Desk& desk) { desk.dialog = Dialog::kSaveScene; }, kControl},
        {"Ctrl+M", "Save the selected molecule", GLFW_KEY_M,
         [](Desk& desk) {
           if (desk.selection && desk.report.display.can_bond) desk.dialog = Dialog::kSaveMolecule;
         },
         kControl},
        {"Ctrl+Q", "Quit", GLFW_KEY_Q, [](Desk& desk) { desk.wants_quit = true; }, kControl}}},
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

void obey_keys(Desk& desk, const std::vector<KeyPress>& presses) {
  if (desk.dialog != Dialog::kNone) {
    const bool enters = std::ranges::any_of(
        presses, [](KeyPress press) { return press.key == GLFW_KEY_ENTER && !press.repeats; });
    if (desk.dialog == Dialog::kDiscard && enters) desk.confirm_discard();
    if (std::ranges::count(presses, GLFW_KEY_ESCAPE, &KeyPress::key) > 0)
      desk.dialog = Dialog::kNone;
    return;
  }
  if (ImGui::GetIO().WantTextInput) return;
  for (const KeyPress& press : presses) {
    if (press.repeats && !may_repeat(press.key)) continue;
    const int modifiers = press.modifiers & (kControl | GLFW_MOD_ALT | GLFW_MOD_SUPER);
    for (const Section& section : sections()) {
      for (const Binding& binding : section.bindings) {
        if (binding.key == press.key && binding.modifiers == modifiers) binding.act(desk);
      }
    }
  }
}

void show_help(Desk& desk, Vec2 window) {
  if (!desk.shows_help) return;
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
