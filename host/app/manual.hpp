// The manual page and shell completion, made from the command line's own declarations.
#pragma once

#include <string>
#include <vector>

namespace biotope {

struct OptionHelp {
  std::string name;   ///< "--steps", or "SOURCE" for an argument.
  std::string value;  ///< "N", "FILE" or "auto|cuda|cpu". Empty for a flag or an argument.
  std::string help;
  bool required = false;
};

struct CommandHelp {
  std::string name;
  std::string help;
  std::vector<OptionHelp> options{};
};

std::string manual_page(const std::vector<CommandHelp>& commands, const std::string& version);
std::string bash_completion(const std::vector<CommandHelp>& commands);

}  // namespace biotope
