#include "render/ui/widgets.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace biotope::ui {
namespace {

ImVec4 floats(Colour colour) { return ImGui::ColorConvertU32ToFloat4(packed(colour)); }

}  // namespace

void apply_theme(float scale) {
  ImGuiStyle& style = ImGui::GetStyle() = {};
  style.WindowPadding = {12, 10};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {6, 5};
  style.FrameRounding = style.GrabRounding = style.TabRounding = style.PopupRounding = 4;
  style.WindowBorderSize = 0;
  style.ScrollbarSize = 10;
  style.WindowMinSize = {1, 1};
  style.ScaleAllSizes(scale);

  const auto paint = [&](Colour colour, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = floats(colour);
  };
  paint(rgb(0xE4E8F0), {ImGuiCol_Text});
  paint(kDim, {ImGuiCol_TextDisabled});
  paint(rgb(0x141925), {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg, ImGuiCol_Tab});
  paint(rgb(0x1A2130), {ImGuiCol_PopupBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
  paint(rgb(0x252E42), {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header});
  paint(rgb(0x33405A), {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
                        ImGuiCol_TabHovered, ImGuiCol_Separator, ImGuiCol_Border,
                        ImGuiCol_ScrollbarGrab, ImGuiCol_FrameBgActive});
  paint(rgb(0x26648C),
        {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_TabActive, ImGuiCol_PlotHistogram});
  paint(rgb(0x26648C, 150), {ImGuiCol_SliderGrab});
  paint(kAccent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive});
  paint(rgb(0x000000, 130), {ImGuiCol_ModalWindowDimBg});
}

void begin_panel(const char* name, Vec2 at, Vec2 size, Vec2 pivot, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(im(at), ImGuiCond_Always, im(pivot));
  ImGui::SetNextWindowSize(im(size));
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
}

void text(const std::string& words) { ImGui::TextUnformatted(words.c_str()); }

void text(const std::string& words, Colour colour) {
  ImGui::TextColored(floats(colour), "%s", words.c_str());
}

void wrapped_text(const std::string& words, Colour colour) {
  ImGui::PushTextWrapPos(0);
  text(words, colour);
  ImGui::PopTextWrapPos();
}

void heading(const std::string& words) {
  ImGui::Dummy({0, 0.3F * em()});
  text(words, kAccent);
  ImGui::Separator();
}

void text_at_right(const std::string& words) {
  ImGui::SameLine();
  const float spare = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(words.c_str()).x;
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(spare, 0.0F));
  text(words);
}

void tooltip(const std::string& words) {
  if (words.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) ||
      ImGui::IsAnyItemActive()) {
    return;
  }
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(24 * em());
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool toggle_button(const char* label, bool on, float width) {
  for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered}) {
    ImGui::PushStyleColor(part, ImGui::GetStyleColorVec4(on ? ImGuiCol_ButtonActive : part));
  }
  const bool pressed = ImGui::Button(label, {width, 0});
  ImGui::PopStyleColor(2);
  return pressed;
}

std::string number_text(double number) {
  const bool in_full =
      std::abs(number) < 1e12 && (number == std::floor(number) || std::abs(number) >= 1e3);
  if (!in_full) return fmt::format("{:.4g}", number);
  std::string digits = fmt::format("{:.0f}", std::abs(number));
  for (auto at = static_cast<int>(digits.size()) - 3; at > 0; at -= 3) digits.insert(at, 1, ',');
  return fmt::format("{}{}", number < 0 ? "-" : "", digits);
}

std::string spaced(std::string name) {
  std::ranges::replace(name, '_', ' ');
  return name;
}

}  // namespace biotope::ui
