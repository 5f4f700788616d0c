#pragma once

#include <string>
#include <string_view>

#include "sim/engine/snapshot.hpp"

namespace biotope {

/// 16 hexadecimal digits: a hash of the step and of every state column, with rows in id order.
std::string digest(const Snapshot& snapshot);

/// The same, of any text.
std::string digest(std::string_view text);

/// Tells one run from another: a hash of the state and the scene that it starts or forks from.
std::string run_id(const Snapshot& start);

}  // namespace biotope
