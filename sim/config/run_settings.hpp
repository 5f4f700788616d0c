#pragma once

#include <cstdint>
#include <string>

#include "sim/config/parameters.hpp"

namespace biotope {

enum class DumpFormat : std::uint8_t { kXyz, kGsd };

/// The scene keys that every world has. None of them changes what a step does.
struct RunSettings {
  std::string summary;
  std::string from;
  std::uint64_t steps = 0;
  std::uint64_t log_every = 0;
  std::uint64_t dump_every = 0;
  DumpFormat dump_format = DumpFormat::kXyz;
  std::uint64_t checkpoint_every = 0;

  static RunSettings declare(Parameters& parameters);
};

}  // namespace biotope
