#include "sim/agents/records.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace biotope {
namespace {

std::string name_of_value(const WorldType& world, const ColumnShape& column, uint32_t plane) {
  if (column.width == 1) return column.name;
  if (column.name == "parents") return plane == 0 ? "parent" : "second_parent";
  const auto names =
      world.value_names != nullptr ? world.value_names(column) : std::vector<std::string>{};
  if (plane < names.size()) return as_column_name(column.name + ' ' + names[plane]);
  return column.width <= 3 ? fmt::format("{}_{}", column.name, "xyz"[plane])
                           : fmt::format("{}_{}", column.name, plane);
}

}  // namespace

std::string as_column_name(std::string words) {
  std::ranges::replace_if(words, [](char c) { return c == ' ' || c == '-'; }, '_');
  return words;
}

void add_plane(TableData& to, const std::string& name, const ColumnData& from, uint32_t plane,
               std::span<const Index> rows) {
  ColumnData& column = to.add({name, from.type, 1, Role::kState, from.labels});
  with_type(from.type, [&]<class T>(T) {
    const auto values = from.plane<T>(plane);
    std::ranges::transform(rows, column.plane<T>().begin(), [&](Index row) { return values[row]; });
  });
}

TableData record_agents(const WorldType& world, const AgentGroup& group, const TableData& state,
                        const TableData& observed) {
  const std::vector<Index> rows = observed.rows_by_id();
  TableData record{group.name, static_cast<Index>(rows.size())};
  add_plane(record, "id", observed.column("id"), 0, rows);
  for (const ColumnData& column : state.columns) {
    if (column.name == "id" || column.name == "weights") continue;
    for (uint32_t plane = 0; plane < column.width; ++plane) {
      add_plane(record, name_of_value(world, column, plane), column, plane, rows);
    }
  }
  const auto add_signals = [&](const char* prefix, const std::vector<std::string>& names,
                               const char* column) {
    for (uint32_t plane = 0; plane < names.size(); ++plane) {
      add_plane(record, as_column_name(prefix + names[plane]), observed.column(column), plane,
                rows);
    }
  };
  add_signals("sense ", group.senses, "observation");
  add_signals("action ", group.actions, "brain_action");
  return record;
}

}  // namespace biotope
