// The tables of a world of jointed machines, on the host.
#pragma once

#include "biotope/agent_group.hpp"
#include "sim/engine/columns.hpp"
#include "sim/machines/jointed/generation.hpp"
#include "sim/machines/settings.hpp"

namespace biotope::machines::jointed {

/// A table of zeros with the columns of `View`.
template <class View>
TableData blank(std::string name, Index rows) {
  TableData table{std::move(name), rows};
  View::of(new_columns_of(table));
  return table;
}

/// A view of a table in host memory.
template <class View>
View view_of(TableData& table) {
  return View::of([&table]<class T>(const char* name, uint32_t width, T) {
    table.column(name).expect(type_of<T>(), width);
    return Planes<T>{table.column(name).plane<T>().data(), table.rows};
  });
}

AgentGroup agent_group();

Course lay_out(const Settings& settings, uint32_t number);

Snapshot set_up(const Scene& scene, const Settings& settings, SetUp& context);

/// Refuses stored tables that no run could have left.
const Snapshot& checked(const Snapshot& snapshot);

/// The wheels of a run's last champion, as a wheeled machine.
Design wheeled_champion(const Snapshot& run);

}  // namespace biotope::machines::jointed
