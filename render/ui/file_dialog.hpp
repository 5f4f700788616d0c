#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "render/ui/viewer_state.hpp"

namespace biotope::ui {

/// Asks for the file that `ViewerState::dialog` wants, and sends the command.
class FileDialog {
 public:
  void show(ViewerState& state, Vec2 window);
  [[nodiscard]] bool takes_typing() const { return takes_typing_; }

 private:
  void enter(const std::filesystem::path& folder);
  bool show_entries();
  void accept(ViewerState& state);

  Dialog shown_ = Dialog::kNone;
  std::filesystem::path folder_ = ".";
  std::vector<std::string> entries_;  ///< Folders end with a slash.
  std::string name_;
  std::string confirmed_;  ///< The file that the user has been warned of replacing.
  bool takes_typing_ = false;
  bool wants_focus_ = false;
};

}  // namespace biotope::ui
