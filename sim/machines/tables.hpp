// The world's columns: the one place that has their names and shapes.
#pragma once

#include "sim/machines/settings.hpp"

namespace biotope::machines {

/// Tables of zeros.
TableData blank_trials(Index rows);
TableData blank_champions(Index rows);
TableData blank_parents(Index rows);

/// These throw if a column is missing or has another shape.
Trials trials_in(const Table& table);
Trials trials_in(TableData& table);
Champions champions_in(const Table& table);
Parents parents_in(const Table& table);

/// A snapshot's trials. Throws an InputError unless its tables fit its scene and step, so call it
/// before allocating by the scene's `count`.
const TableData& checked_trials(const Snapshot& snapshot, const Settings& settings);

/// The genome in a row of any of those tables.
Design design_in(const TableData& table, Index row);

/// Refuses stored trials and champions that no run could have left.
const Snapshot& checked_values(const Snapshot& snapshot);

/// The number of the course that is being run.
TableData course_table(uint32_t number);
uint32_t course_number_in(const Snapshot& snapshot);

}  // namespace biotope::machines
