// A target for each kind of input. Each takes the path that a user's file does, through to a world
// that steps, saves and is exported.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/file.hpp"

namespace biotope::fuzz {

/// Both functions may write files in `folder`.
struct Target {
  std::string_view name;

  /// Inputs that the product makes itself, and so must accept.
  std::vector<std::string> (*seeds)(const Path& folder);

  void (*run)(std::string_view input, const Path& folder);

  /// The product's message, or nothing if it ran. Any other exception is a fault, and passes.
  std::string refusal_of(std::string_view input, const Path& folder) const;
};

std::span<const Target> targets();

}  // namespace biotope::fuzz
