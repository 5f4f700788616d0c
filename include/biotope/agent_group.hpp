#pragma once

#include <string>
#include <vector>

namespace biotope {

/// Agents of one kind, which can be driven from outside.
struct AgentGroup {
  std::string name;  ///< That of their table.
  std::vector<std::string> senses;
  std::vector<std::string> actions;
  float least_action = -1;
  float most_action = 1;
};

}  // namespace biotope
