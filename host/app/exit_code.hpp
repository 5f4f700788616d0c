#pragma once

#include <functional>

namespace biotope {

/// Runs a program's work. If that throws, prints why and gives 2 for bad input, 1 for a failure.
int exit_code_of(const std::function<int()>& work);

}  // namespace biotope
