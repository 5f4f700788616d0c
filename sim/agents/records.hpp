// Tables for people to read, in which every column is one value with a name.
#pragma once

#include <span>
#include <string>

#include "biotope/agent_group.hpp"
#include "sim/engine/world_type.hpp"

namespace biotope {

/// "food_x" for "food x".
std::string as_column_name(std::string words);

/// Adds a column that holds these rows of one plane.
void add_plane(TableData& to, const std::string& name, const ColumnData& from, uint32_t plane,
               std::span<const Index> rows);

/// The living agents of a group, from their own table and the one through which they are observed.
/// The weights of brains are left out.
TableData record_agents(const WorldType& world, const AgentGroup& group, const TableData& state,
                        const TableData& observed);

}  // namespace biotope
