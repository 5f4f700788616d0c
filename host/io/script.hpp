// The scene key `script`: what was done to a world by hand, a line for each deed.
//
//   120 set { temperature = 2.0 }
//   135 brush { with = "food", at = [3, 4, 0], radius = 5.0, amount = 20, serial = 1 }
#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sim/config/scene.hpp"
#include "sim/view/display.hpp"

namespace biotope {

/// It is done once the world has reached `step`.
struct ScriptAction {
  uint64_t step = 0;
  std::variant<SettingMap, Edit> what;
};

/// `brushes` are the world's. `name` is for messages.
std::vector<ScriptAction> parse_script(std::string_view text, const std::vector<Brush>& brushes,
                                       const std::string& name);

/// A line, with its newline.
std::string format_action(const ScriptAction& action, const std::vector<Brush>& brushes);

}  // namespace biotope
