// A control for each parameter, made from its declaration alone.
#include <algorithm>

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "render/ui/panels.hpp"
#include "render/ui/widgets.hpp"
#include "sim/engine/text.hpp"

namespace biotope::ui {
namespace {

/// Beyond this range a slider is too coarse, and a number is dragged in proportion to its size.
constexpr double kWidestSlider = 1000;

/// They concern `biotope run` alone, or have a place of their own.
bool is_hidden(const std::string& key) {
  for (const char* hidden :
       {"summary", "script", "steps", "log_every", "dump_every", "dump_format", "from_digest",
        "from_overrides", "checkpoint_every", "look.steps_per_frame"}) {
    if (key == hidden) return true;
  }
  return key.starts_with("schedule.") || key.ends_with(".lammps_type") || key.starts_with("pair.");
}

void label(const std::string& name) {
  ImGui::AlignTextToFramePadding();
  text(name);
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), 9.5F * em()));
  ImGui::SetNextItemWidth(-0.3F * em());
}

bool choose(std::string& value, const std::vector<std::string>& choices) {
  const auto shown = [](const std::string& name) {
    return name.empty() ? "default" : name.c_str();
  };
  bool changed = false;
  if (!ImGui::BeginCombo("", shown(value), ImGuiComboFlags_HeightLarge)) return false;
  for (const std::string& choice : choices) {
    if (!ImGui::Selectable(shown(choice), choice == value)) continue;
    value = choice;
    changed = true;
  }
  ImGui::EndCombo();
  return changed;
}

template <class Number>
bool adjust_number(Number& value, const Parameter& parameter) {
  constexpr bool kWhole = std::is_integral_v<Number>;
  constexpr ImGuiDataType kType = kWhole ? ImGuiDataType_S64 : ImGuiDataType_Double;
  const auto least = static_cast<Number>(std::max(parameter.min, -1e18));
  const auto most = static_cast<Number>(std::min(parameter.max, 1e18));
  std::string format = kWhole ? "%lld " : "%.4g ";
  // "0.5 / time" reads better than "0.5 1 / time".
  const bool is_inverse = parameter.unit.starts_with("1/") || parameter.unit.starts_with("1 /");
  for (const char letter : trim(std::string_view(parameter.unit).substr(is_inverse ? 1 : 0))) {
    format += letter == '%' ? "%%" : std::string(1, letter);
  }

  const double usual = std::abs(static_cast<double>(std::get<Number>(parameter.fallback)));
  const double size = std::max(std::abs(static_cast<double>(value)), usual > 0 ? usual / 10 : 0.01);
  const double range = parameter.max - parameter.min;
  if (range <= kWidestSlider && (kWhole || usual == 0 || range <= 50 * usual)) {
    return ImGui::SliderScalar("", kType, &value, &least, &most, format.c_str(),
                               ImGuiSliderFlags_AlwaysClamp);
  }
  return ImGui::DragScalar("", kType, &value,
                           static_cast<float>(std::max(size / 100, kWhole * 0.1)), &least, &most,
                           format.c_str(), ImGuiSliderFlags_AlwaysClamp);
}

/// Text that is not a list of numbers is passed on as it is, to be refused in the usual words.
Value parse_list(const std::string& typed) {
  std::string bare = typed;
  std::ranges::replace_if(bare, [](char c) { return c == '[' || c == ']' || c == ','; }, ' ');
  Numbers numbers;
  for (const std::string_view part : split(bare, ' ')) {
    if (part.empty()) continue;
    const auto number = parse_number<double>(part);
    if (!number) return typed;
    numbers.push_back(*number);
  }
  return numbers;
}

bool adjust(Value& value, const Parameter& parameter) {
  if (auto* flag = std::get_if<bool>(&value)) return ImGui::Checkbox("", flag);
  if (auto* whole = std::get_if<int64_t>(&value)) return adjust_number(*whole, parameter);
  if (auto* real = std::get_if<double>(&value)) return adjust_number(*real, parameter);
  if (!parameter.choices.empty()) return choose(std::get<std::string>(value), parameter.choices);
  std::string typed = to_text(value);
  if (!ImGui::InputText("", &typed, ImGuiInputTextFlags_EnterReturnsTrue)) return false;
  value = std::holds_alternative<Numbers>(parameter.fallback) ? parse_list(typed) : typed;
  return true;
}

void show_control(ViewerState& state, const Parameter& parameter) {
  ImGui::PushID(parameter.key.c_str());
  ImGui::BeginGroup();
  label(spaced(parameter.key.substr(parameter.key.rfind('.') + 1)));
  Value value = state.value_of(parameter.key);
  const bool changed = adjust(value, parameter);
  const bool is_number = value.index() == 1 || value.index() == 2;
  ImGui::EndGroup();
  tooltip(fmt::format("{}\n\n{} (default {}{}{}){}", parameter.help, parameter.key,
                      to_text(parameter.fallback), parameter.unit.empty() ? "" : " ",
                      parameter.unit, is_number ? "\nDrag it, or Ctrl+click to type" : ""));
  ImGui::PopID();
  if (!changed) return;
  if (parameter.live) {
    state.set(parameter.key, std::move(value));
  } else {
    state.controls.at_restart[parameter.key] = {std::move(value)};
  }
}

std::string table_of(const Parameter& parameter) {
  const size_t dot = parameter.key.rfind('.');
  return dot == std::string::npos ? "" : parameter.key.substr(0, dot);
}

/// Whether its key or its help has every word of the search.
bool is_found(const Parameter& parameter, const std::string& search) {
  const std::string all =
      lower_case(parameter.key + ' ' + spaced(parameter.key) + ' ' + parameter.help);
  const std::string wanted = lower_case(search);
  return std::ranges::all_of(words_of(wanted),
                             [&](std::string_view word) { return all.find(word) != all.npos; });
}

/// Top-level keys first, then each table under its name.
void show_world_keys(ViewerState& state, bool live) {
  std::vector<const Parameter*> shown;
  for (const Parameter& parameter : state.facts().parameters) {
    if (parameter.live == live && !is_look_key(parameter.key) && !is_hidden(parameter.key) &&
        is_found(parameter, state.panels.search)) {
      shown.push_back(&parameter);
    }
  }
  std::ranges::stable_sort(shown, {}, [](const Parameter* one) { return table_of(*one); });
  std::string table;
  bool open = true;
  for (const Parameter* parameter : shown) {
    if (table_of(*parameter) != table) {
      table = table_of(*parameter);
      // Under a name of its own, so that what was folded before a search is so after it.
      const bool searching = !state.panels.search.empty();
      open = ImGui::CollapsingHeader(fmt::format("{}##{}{}", table, live, searching).c_str(),
                                     searching ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    }
    if (open) show_control(state, *parameter);
  }
}

bool suits(const std::string& key, Display::Space space) {
  if (key.starts_with("look.sun")) return space == Display::Space::kOutdoors;
  if (key.starts_with("look.cut") || key == "look.shadows" || key == "look.surface")
    return space == Display::Space::kVolume;
  if (key == "look.haze" || key == "look.depth_of_field" || key == "camera.field_of_view" ||
      key == "camera.orbit_speed") {
    return space != Display::Space::kFlat;
  }
  return key == "camera.motion" || (key.starts_with("look.") && !is_hidden(key));
}

void show_look_keys(ViewerState& state, const char* table) {
  for (Parameter parameter : state.facts().parameters) {
    if (!parameter.key.starts_with(table) || !suits(parameter.key, state.view.camera.space))
      continue;
    if (parameter.key == "look.colour") {
      parameter.choices = state.facts().colourings;
      parameter.choices.insert(parameter.choices.begin(), "");
    }
    show_control(state, parameter);
  }
}

}  // namespace

void show_world_controls(ViewerState& state) {
  ImGui::SetNextItemWidth(-0.3F * em());
  ImGui::InputTextWithHint("##search", "Search the parameters", &state.panels.search);
  if (state.panels.search.empty()) wrapped_text(to_text(state.value_of("summary")), kDim);
  heading("While it runs");
  show_world_keys(state, true);

  heading("At the next restart");
  label("seed");
  ImGui::InputScalar("##seed", ImGuiDataType_U64, &state.controls.next_seed);
  if (toggle_button("Restart", !state.controls.at_restart.empty()))
    state.restart(state.controls.next_seed);
  ImGui::SameLine();
  if (ImGui::Button("Next seed")) state.restart(state.controls.next_seed + 1);
  if (!state.controls.at_restart.empty()) {
    ImGui::SameLine();
    if (ImGui::Button("Undo changes")) state.controls.at_restart.clear();
  }
  show_world_keys(state, false);
}

void show_look_controls(ViewerState& state) {
  show_look_keys(state, "look.");
  label("full quality");
  state.requests.frame |= ImGui::Checkbox("##full", &state.view.quality.full);
  tooltip("Multisampling, ambient occlusion, shadows, depth of field and smooth surfaces");
  label("supersample");
  state.requests.frame |= ImGui::SliderInt("##supersample", &state.view.quality.supersampling, 1, 4,
                                           "%d", ImGuiSliderFlags_AlwaysClamp);

  heading("Camera");
  show_look_keys(state, "camera.");
  if (ImGui::Button("Frame all")) state.frame_all();
  ImGui::SameLine();
  if (toggle_button("Scene's camera", state.view.camera_is_scripted)) state.run_camera_script();
  if (ImGui::Button("Add keyframe")) state.add_keyframe();
  if (const size_t count = state.camera_settings().keyframes.size(); count > 0) {
    ImGui::SameLine();
    if (ImGui::Button(fmt::format("Clear all {}", count).c_str())) state.clear_keyframes();
  }
}

}  // namespace biotope::ui
