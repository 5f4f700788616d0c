// The viewer's tools. They only move mass about, so the total holds through any edit.
#pragma once

#include <optional>
#include <string>

#include "sim/ecosystem/settings.hpp"
#include "sim/engine/table.hpp"
#include "sim/view/display.hpp"

namespace biotope::ecosystem {

struct Editor {
  const Settings& settings;
  Table& table;
  uint64_t seed;
  uint64_t step;

  /// One for each species, lightest first, and then the one that makes fertilizer.
  static std::vector<Brush> brushes(const Settings& settings);

  /// `cell` holds the edit's subject, if it has one. Returns what the user should be told.
  [[nodiscard]] std::optional<std::string> apply(const Edit& edit, Index cell) const;
};

}  // namespace biotope::ecosystem
