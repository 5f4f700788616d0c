#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace biotope {

/// Whether other programs will take this name for a chemical element.
bool is_element_symbol(std::string_view name);

/// By atomic number; empty if there is no such element.
std::string_view element_symbol(int64_t number);

/// In g/mol: the standard one, or that of the longest-lived isotope. 0 if it is no element.
double atomic_weight(std::string_view symbol);

/// What a file means by a species: the scene's of that name in any letter case, else the element,
/// else the word itself. `known` are the scene's.
std::string species_called(std::string_view word, std::span<const std::string> known);

/// A symbol for each species, since some programs take no other name, and tell species apart by it
/// alone. An element keeps its own, the first of the others is X, and the rest borrow unused ones.
std::vector<std::string> distinct_symbols(std::span<const std::string> names);

}  // namespace biotope
