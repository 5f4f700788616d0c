// A checksum only shows that a checkpoint is as it was written. Before a world trusts a stored
// table, it states what its rules count on, and these throw an InputError if that does not hold.
#pragma once

#include <initializer_list>
#include <string_view>

#include "sim/engine/snapshot.hpp"

namespace biotope {

/// Far beyond any run, and far from overflowing when a few are added up.
inline constexpr double kMostTally = 0x1p60;

/// The table must have the columns of `like`, with their shapes and labels, and no others.
void check_columns(const TableData& stored, const TableData& like);

/// Every value in the first `planes` planes of these columns must be from `least` to `most`.
void check_range(const TableData& stored, std::initializer_list<std::string_view> columns,
                 double least, double most, uint32_t planes = ~0U);

/// The stored table, after checking that it has the rows that the scene gives it and that its
/// numbers are finite.
const TableData& checked_table(const Snapshot& snapshot, std::string_view name, Index rows);

}  // namespace biotope
