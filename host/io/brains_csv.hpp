// Brains as `biotope export --table brains` writes them: a row each, in columns weights_0, ...
#pragma once

#include <string>
#include <string_view>

#include "sim/engine/snapshot.hpp"

namespace biotope {

/// A table "brains" with the column "weights". Other columns are ignored. `name` is for messages.
Snapshot parse_brains_csv(std::string_view text, const std::string& name);

}  // namespace biotope
