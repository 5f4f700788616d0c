#include "render/ui/file_dialog.hpp"

#include <algorithm>
#include <array>

#include <imgui.h>
#include <imgui_stdlib.h>

#include "render/ui/widgets.hpp"

namespace biotope::ui {
namespace {

namespace fs = std::filesystem;

constexpr std::array kListed{".ckpt", ".toml", ".replay", ".xyz", ".data"};

const char* extension_for(Dialog dialog) {
  if (dialog == Dialog::kSaveReplay) return ".replay";
  return dialog == Dialog::kSaveCheckpoint ? ".ckpt" : ".toml";
}

const char* title_of(Dialog dialog) {
  if (dialog == Dialog::kOpen) return "Open a scene, checkpoint, molecule or particles";
  if (dialog == Dialog::kSaveMolecule) return "Save the selected molecule";
  if (dialog == Dialog::kSaveReplay) return "Save the start and all that was done by hand";
  return dialog == Dialog::kSaveScene ? "Save the settings and camera as a scene"
                                      : "Save the world as a checkpoint";
}

Save::Kind kind_of(Dialog dialog) {
  if (dialog == Dialog::kSaveReplay) return Save::Kind::kReplay;
  return dialog == Dialog::kSaveScene ? Save::Kind::kScene : Save::Kind::kCheckpoint;
}

}  // namespace

void FileDialog::show(ViewerState& state, Vec2 window) {
  const auto wants_file = [&] {
    return state.panels.dialog >= Dialog::kOpen && state.panels.dialog <= Dialog::kSaveMolecule;
  };
  if (state.panels.dialog != std::exchange(shown_, state.panels.dialog) && wants_file()) {
    enter(folder_);
    name_ = state.panels.dialog == Dialog::kOpen
                ? ""
                : state.fresh_file_name(extension_for(state.panels.dialog));
    ImGui::OpenPopup("file dialog");
  }
  takes_typing_ = false;
  ImGui::SetNextWindowPos(im(window / 2.0F), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(32 * em(), window.x), 0});
  if (!ImGui::BeginPopupModal("file dialog", nullptr,
                              ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove)) {
    return;
  }
  text(title_of(state.panels.dialog), kAccent);
  wrapped_text(folder_.string(), kDim);
  ImGui::BeginChild("entries", {0, std::clamp(window.y - 11 * em(), em(), 14 * em())}, true);
  bool accepted = show_entries();
  ImGui::EndChild();

  if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-1);
  accepted |= ImGui::InputTextWithHint(
      "##name", "a file's name or path", &name_,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  takes_typing_ = ImGui::IsItemActive();
  const bool warns = !confirmed_.empty() && confirmed_ == name_;
  accepted |= toggle_button(state.panels.dialog == Dialog::kOpen ? "Open"
                            : warns                              ? "Replace"
                                                                 : "Save",
                            true);
  ImGui::SameLine();
  if (ImGui::Button("Cancel")) state.panels.dialog = Dialog::kNone;
  if (warns) {
    ImGui::SameLine();
    text("There is a file of that name already.", kAlarm);
  }
  if (accepted && wants_file()) accept(state);
  if (!wants_file()) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void FileDialog::enter(const fs::path& folder) {
  std::error_code error;
  folder_ = fs::weakly_canonical(fs::absolute(folder, error), error);
  entries_.clear();
  for (fs::directory_iterator entry(folder_, error); entry != fs::end(entry);
       entry.increment(error)) {
    const fs::path name = entry->path().filename();
    if (name.string().starts_with('.')) continue;
    if (entry->is_directory(error)) {
      entries_.push_back(name.string() + '/');
    } else if (std::ranges::count(kListed, name.extension().string()) > 0) {
      entries_.push_back(name.string());
    }
  }
  std::ranges::sort(entries_, {},
                    [](const std::string& name) { return std::pair(!name.ends_with('/'), name); });
  entries_.insert(entries_.begin(), "../");
  confirmed_.clear();
  wants_focus_ = true;
}

bool FileDialog::show_entries() {
  std::string clicked;
  for (const std::string& entry : entries_) {
    if (ImGui::Selectable(entry.c_str(), entry == name_, ImGuiSelectableFlags_AllowDoubleClick)) {
      clicked = entry;
    }
  }
  if (clicked.empty()) return false;
  if (clicked.ends_with('/')) {
    enter(folder_ / clicked);
    return false;
  }
  name_ = clicked;
  return ImGui::IsMouseDoubleClicked(0);
}

void FileDialog::accept(ViewerState& state) {
  std::error_code ignored;
  fs::path path = folder_ / name_;
  if (fs::is_directory(path, ignored)) {
    enter(path);
    name_.clear();
    return;
  }
  if (state.panels.dialog == Dialog::kOpen) {
    state.send(Open{path.string()});
  } else {
    if (!path.has_extension()) path += extension_for(state.panels.dialog);
    if (fs::exists(path, ignored) && std::exchange(confirmed_, name_) != name_) {
      wants_focus_ = true;
      return;
    }
    if (state.panels.dialog != Dialog::kSaveMolecule) {
      state.send(Save{kind_of(state.panels.dialog), path.string(), state.present_look()});
    } else if (state.tools.selection) {
      state.send(SaveMolecule{path.string(), state.tools.selection->subject.id});
    }
  }
  state.panels.dialog = Dialog::kNone;
}

}  // namespace biotope::ui
