#pragma once

#include "sim/ecosystem/settings.hpp"

namespace biotope::ecosystem {

/// A row for each agent in these cells, with what it sees and what it will try in this step.
TableData record_agents(TableData cells, const Settings& settings, uint64_t seed, uint64_t step);

}  // namespace biotope::ecosystem
