#pragma once

#include <string>
#include <vector>

#include "sim/engine/world.hpp"

namespace biotope {

/// The metrics of a whole run in bounded memory: when it is full, every other sample goes.
class History {
 public:
  struct Series {
    std::string name;
    std::vector<double> values;
  };

  void add(uint64_t step, const Metrics& metrics);

  [[nodiscard]] const std::vector<double>& steps() const { return steps_; }
  [[nodiscard]] const std::vector<Series>& series() const { return series_; }
  [[nodiscard]] const Series* find(const std::string& name) const;

 private:
  std::vector<double> steps_;
  std::vector<Series> series_;
  double least_gap_ = 1;
};

}  // namespace biotope
