// The scene key `script`: what was done to a world by hand, a line for each deed.
//
//   120 set { temperature = 2.0 }
//   135 brush { with = "food", at = [3, 4, 0], radius = 5.0, amount = 20, serial = 1 }
#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sim/core/display.hpp"
#include "sim/core/scene.hpp"

namespace biotope {

/// It is done once the world has reached `step`.
struct Deed {
  uint64_t step = 0;
  std::variant<SettingMap, Edit> what;
};

/// `brushes` are the world's. `name` is for messages.
std::vector<Deed> parse_script(std::string_view text, const std::vector<Brush>& brushes,
                               const std::string& name);

/// A line, with its newline.
std::string format_deed(const Deed& deed, const std::vector<Brush>& brushes);

}  // namespace biotope
