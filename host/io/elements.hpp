#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace biotope {

/// Whether other programs will take this name for a chemical element.
bool is_element_symbol(std::string_view name);

/// A symbol for each species, since some programs take no other name, and tell species apart by it
/// alone. An element keeps its own, the first of the others is X, and the rest borrow unused ones.
std::vector<std::string> distinct_symbols(std::span<const std::string> names);

}  // namespace biotope
