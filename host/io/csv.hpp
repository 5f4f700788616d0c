#pragma once

#include <string>

#include "host/io/file.hpp"
#include "sim/engine/snapshot.hpp"

namespace biotope {

/// With its newline.
std::string csv_line(const std::vector<std::string>& fields);

/// A table's state columns, a row for each id. Wide columns become `position_0`, `position_1`...
void write_csv(const Path& path, const TableData& table);

/// Adds the same to a file that grows as a run goes on, after a column for the step. An empty file
/// gets the header first.
void append_csv(File& file, uint64_t step, const TableData& table);

/// How many bytes of such a file come before the rows of this step and later ones.
uint64_t csv_length_before(const Path& path, uint64_t step);

}  // namespace biotope
