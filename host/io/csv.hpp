#pragma once

#include <string>

#include "host/io/file.hpp"
#include "sim/core/snapshot.hpp"
#include "sim/core/world.hpp"

namespace biotope {

/// With its newline.
std::string csv_line(const std::vector<std::string>& fields);

/// The lines of stats.csv, each with its newline.
std::string stats_header(const Metrics& metrics);
std::string stats_row(uint64_t step, double time, const Metrics& metrics);

/// A table's state columns, a row for each id. Wide columns become `position_0`, `position_1`...
void write_csv(const Path& path, const TableData& table);

}  // namespace biotope
