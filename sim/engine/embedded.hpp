#pragma once

#include <span>
#include <string_view>

namespace biotope {

/// A file that the build compiled into the program.
struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

}  // namespace biotope
