// Moving evolved brains into a scene whose agents have other senses and actions.
#pragma once

#include <string>
#include <vector>

#include "biotope/agent_group.hpp"
#include "sim/agents/brains.hpp"

namespace biotope {

struct NamedBrain {
  BrainShape shape;
  AgentGroup names;
};

/// The rows of an imported table that founders take in turn. Throws an InputError if it has none.
std::vector<Index> donors_in(const TableData& imported);

/// Gives the first `founders` rows of `weights` the imported brains. Inputs and outputs are matched
/// by name. Every link that the donor lacks has a weight of zero, so a brain acts as it did.
void transfer_brains(const TableData& imported, const NamedBrain& from, const NamedBrain& to,
                     Index founders, ColumnData& weights);

}  // namespace biotope
