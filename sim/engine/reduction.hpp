// What `reduce` sums. A rule returns a value whose default is the identity and which has `merge`.
#pragma once

#include <type_traits>

#include "sim/engine/buffer.hpp"
#include "sim/engine/portable.hpp"

namespace biotope {

template <class Rule>
using ResultOf = std::invoke_result_t<const Rule&, Index>;

/// Several totals at once.
template <class Number, int kCount>
struct Sums {
  Number of[kCount] = {};

  BIOTOPE_HD void merge(const Sums& other) {
    for (int i = 0; i < kCount; ++i) of[i] += other.of[i];
  }
};

/// Reduces on the device and reads the result back, without allocating each time.
class Totals {
 public:
  explicit Totals(Device& device) : device_(device), result_(device) {}

  template <class Backend, class Rule>
  ResultOf<Rule> operator()(Backend& backend, Index count, const Rule& rule) {
    ResultOf<Rule> total;
    auto* result = reinterpret_cast<ResultOf<Rule>*>(result_.reserve(sizeof total));
    backend.reduce("measure", count, rule, result);
    device_.download(&total, result, sizeof total);
    return total;
  }

 private:
  Device& device_;
  Buffer<std::byte> result_;
};

}  // namespace biotope
