#pragma once

#include <string>

#include "host/io/file.hpp"
#include "sim/engine/snapshot.hpp"

namespace biotope {

/// With its newline.
std::string csv_line(const std::vector<std::string>& fields);

/// A table's state columns, a row for each id. Wide columns become `position_0`, `position_1`...
void write_csv(const Path& path, const TableData& table);

}  // namespace biotope
