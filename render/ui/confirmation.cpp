#include <imgui.h>

#include "render/ui/panels.hpp"
#include "render/ui/widgets.hpp"

namespace biotope::ui {

void show_confirmation(ViewerState& state, Vec2 window) {
  constexpr const char* kName = "confirmation";
  if (state.panels.dialog == Dialog::kDiscard && !ImGui::IsPopupOpen(kName))
    ImGui::OpenPopup(kName);
  ImGui::SetNextWindowPos(im(window / 2.0F), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(26 * em(), window.x), 0});
  if (!ImGui::BeginPopupModal(kName, nullptr,
                              ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove))
    return;
  text("Leave this world?", kAccent);
  wrapped_text(state.panels.question.text, kDim);
  if (toggle_button("Leave it (Enter)", true)) state.confirm_discard();
  ImGui::SameLine();
  if (ImGui::Button("Stay (Esc)")) state.panels.dialog = Dialog::kNone;
  if (state.panels.dialog != Dialog::kDiscard) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace biotope::ui
