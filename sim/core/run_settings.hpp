#pragma once

#include <cstdint>
#include <string>

#include "sim/core/parameters.hpp"

namespace biotope {

/// The scene keys that every world has. None of them changes what a step does.
struct RunSettings {
  std::string summary;
  std::string from;
  std::uint64_t steps = 0;
  std::uint64_t log_every = 0;
  std::uint64_t dump_every = 0;
  std::uint64_t checkpoint_every = 0;

  static RunSettings declare(Parameters& parameters);
};

}  // namespace biotope
