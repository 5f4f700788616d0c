#pragma once

#include <string>
#include <vector>

#include "sim/config/scene.hpp"

namespace biotope::sweep {

/// One `--vary`.
struct Axis {
  std::string key;
  std::vector<Value> values;
};

/// "KEY=A,B,C", where each item is a value, "FIRST:LAST:COUNT" or "FIRST:LAST:COUNT:log".
Axis parse_axis(const std::string& text);

}  // namespace biotope::sweep
