#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "biotope/export.hpp"

namespace biotope {

/// A column of stats.csv. Counts are whole numbers, so that they stay exact beyond 2^53.
struct Metric {
  std::string name;
  std::variant<std::int64_t, double> value;

  [[nodiscard]] double number() const {
    return std::visit([](auto held) { return static_cast<double>(held); }, value);
  }
};

/// The same names in the same order at every step of a run.
struct Metrics : std::vector<Metric> {
  using vector::at;
  using vector::vector;
  using vector::operator[];

  /// Throws an InputError if there is no such metric.
  [[nodiscard]] BIOTOPE_API double at(std::string_view name) const;
  double operator[](std::string_view name) const { return at(name); }
};

}  // namespace biotope
