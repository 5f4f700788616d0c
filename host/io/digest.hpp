#pragma once

#include <string>

#include "sim/core/snapshot.hpp"

namespace biotope {

/// 16 hexadecimal digits: a hash of the step and of every state column, with rows in id order.
std::string digest(const Snapshot& snapshot);

/// Tells one run from another: a hash of the state and the scene that it starts or forks from.
std::string run_id(const Snapshot& start);

}  // namespace biotope
