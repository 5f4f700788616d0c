#include "sim/machines/tables.hpp"

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/engine/table_checks.hpp"

namespace biotope::machines {
namespace {

// Each list of columns is written once, and walked with one of these.

struct AddColumn {
  TableData& table;

  template <class T>
  Planes<T> planes(const char* name, uint32_t width) const {
    table.add<T>(name, width);
    return {};
  }
};

struct FindOnHost {
  TableData& table;

  template <class T>
  Planes<T> planes(const char* name, uint32_t width) const {
    ColumnData& column = table.column(name);
    column.expect(type_of<T>(), width);
    return {column.plane<T>().data(), table.rows};
  }
};

template <class T, class Columns>
Planes<T> planes(const Columns& columns, const char* name, uint32_t width) {
  return columns.template planes<T>(name, width);
}

template <class T, class Columns>
T* column(const Columns& columns, const char* name) {
  return planes<T>(columns, name, 1).data;
}

template <class Columns>
Genomes walk_genomes(const Columns& columns) {
  return {planes<float>(columns, "radius", kNodes), planes<float>(columns, "bias", kNodes),
          planes<float>(columns, "direction", kNodes), planes<float>(columns, "cone", kNodes),
          planes<float>(columns, "weights", kNodes * kNodes)};
}

template <class Columns>
Parents walk_parents(const Columns& columns) {
  return {walk_genomes(columns), column<uint32_t>(columns, "lineage")};
}

template <class Columns>
Trials walk_trials(const Columns& columns) {
  return {.genomes = walk_genomes(columns),
          .lineage = column<uint32_t>(columns, "lineage"),
          .position = planes<float>(columns, "position", 2),
          .heading = planes<float>(columns, "heading", 2),
          .velocity = planes<float>(columns, "velocity", 2),
          .spin = column<float>(columns, "spin"),
          .wheel_spin = planes<float>(columns, "wheel_spin", kNodes),
          .wheel_turn = planes<float>(columns, "wheel_turn", kNodes),
          .support = planes<float>(columns, "support", kContacts),
          .grip = planes<float>(columns, "grip", kContacts),
          .drive = planes<float>(columns, "drive", kNodes),
          .meals = column<float>(columns, "meals"),
          .running = column<float>(columns, "running")};
}

template <class Columns>
Champions walk_champions(const Columns& columns) {
  return {.generation = column<uint32_t>(columns, "generation"),
          .course = column<uint32_t>(columns, "course"),
          .meals = column<uint32_t>(columns, "meals"),
          .mean_meals = column<double>(columns, "mean_meals"),
          .falls = column<uint32_t>(columns, "falls"),
          .lineage = column<uint32_t>(columns, "lineage"),
          .genomes = walk_genomes(columns)};
}

}  // namespace

TableData blank_trials(Index rows) {
  TableData table{"trials", rows};
  walk_trials(AddColumn{table});
  return table;
}

TableData blank_champions(Index rows) {
  TableData table{"champions", rows};
  walk_champions(AddColumn{table});
  return table;
}

TableData blank_parents(Index rows) {
  TableData table{"parents", rows};
  walk_parents(AddColumn{table});
  return table;
}

Trials trials_in(const Table& table) { return walk_trials(table); }
Trials trials_in(TableData& table) { return walk_trials(FindOnHost{table}); }
Champions champions_in(const Table& table) { return walk_champions(table); }
Parents parents_in(const Table& table) { return walk_parents(table); }

const TableData& checked_trials(const Snapshot& snapshot, const Settings& settings) {
  const TableData& trials = snapshot.table("trials");
  const Index champions = snapshot.table("champions").rows;
  const uint64_t generations = snapshot.clock.step / settings.trial_steps;
  if (trials.rows != settings.count || champions != generations) {
    throw InputError(fmt::format(
        "the {} trials and {} champions that are stored do not fit count = {} after {} generations",
        trials.rows, champions, settings.count, generations));
  }
  return trials;
}

Design design_in(const TableData& table, Index row) {
  Design design;
  // The view is only read.
  design.view().copy(0, walk_genomes(FindOnHost{const_cast<TableData&>(table)}), row);
  return design;
}

const Snapshot& checked_values(const Snapshot& snapshot) {
  constexpr double kFinite = std::numeric_limits<float>::max();
  const TableData& trials = snapshot.table("trials");
  const TableData& champions = snapshot.table("champions");
  check_columns(trials, blank_trials(0));
  check_columns(champions, blank_champions(0));
  for (const ColumnData& column : trials.columns)
    check_range(trials, {column.name}, -kFinite, kFinite);
  for (const TableData* table : {&trials, &champions}) {
    check_range(*table, {"radius"}, 0, kMostRadius);
    check_range(*table, {"cone"}, 0, kMostCone);
    check_range(*table, {"direction"}, -180, 180);
    check_range(*table, {"bias", "weights"}, -kMostWeight, kMostWeight);
  }
  check_range(trials, {"meals"}, 0, (1 << (Score::kBits - Score::kNearnessBits)) - 1);
  check_range(trials, {"running"}, 0, 1);
  return snapshot;
}

TableData course_table(uint32_t number) {
  TableData table{"course", 1};
  table.add<uint32_t>("number").plane<uint32_t>()[0] = number;
  return table;
}

uint32_t course_number_in(const Snapshot& snapshot) {
  const TableData& table = snapshot.table("course");
  if (table.rows != 1) throw InputError("the stored table 'course' must have one row");
  return table.column("number").plane<uint32_t>()[0];
}

}  // namespace biotope::machines
