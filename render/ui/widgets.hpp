// The panels' look, and the few pieces that they share.
#pragma once

#include <string>

#include <imgui.h>

#include "render/overlay.hpp"

namespace biotope::ui {

inline constexpr Colour kAccent = rgb(0x56B4E9);
inline constexpr Colour kAlarm = rgb(0xF08050);
inline constexpr Colour kDim = rgb(0x8A96AC);
inline constexpr Colour kWell = rgb(0x0B0E16);

inline ImVec2 im(Vec2 point) { return {point.x, point.y}; }
inline Vec2 vec(ImVec2 point) { return {point.x, point.y}; }

/// The height of text, which all other sizes follow.
inline float em() { return ImGui::GetFontSize(); }

void apply_theme(float scale);

/// A window that stays where it is put. It fits its contents along a side of 0. `pivot` is the
/// point of it that lies at `at`. Always follow with `ImGui::End`.
void begin_panel(const char* name, Vec2 at, Vec2 size, Vec2 pivot = {}, ImGuiWindowFlags flags = 0);

void text(const std::string& words);
void text(const std::string& words, Colour colour);
void wrapped_text(const std::string& words, Colour colour);
void heading(const std::string& words);

/// Continues the line, against its right end.
void text_at_right(const std::string& words);

/// For the item just before.
void tooltip(const std::string& words);

/// A button that shows whether it is on.
bool toggle_button(const char* label, bool on, float width = 0);

/// Whole numbers and thousands in full, and others to four digits.
std::string number_text(double number);

/// "kinetic energy" for "kinetic_energy".
std::string spaced(std::string name);

}  // namespace biotope::ui
