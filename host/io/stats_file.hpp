// A run's stats.csv, which a spreadsheet may have saved again, with notes, since the run last wrote
// it.
#pragma once

#include <string>
#include <vector>

#include "host/io/file.hpp"
#include "sim/engine/world.hpp"

namespace biotope {

struct EarlierStats {
  std::string text;                  ///< With commas between its fields.
  std::vector<std::string> columns;  ///< In lower case. Empty if there is no header yet.

  /// The file, less its rows from `step` on and any that a kill has torn. Refuses one whose header
  /// is gone.
  static EarlierStats before(const Path& path, uint64_t step);
};

/// With its newline.
std::string stats_header(const Metrics& metrics);

/// A field for each of `columns`, which is empty unless it names the step, the time or a metric.
/// With no `columns`, those of `stats_header`.
std::string stats_row(uint64_t step, double time, const Metrics& metrics,
                      const std::vector<std::string>& columns = {});

}  // namespace biotope
