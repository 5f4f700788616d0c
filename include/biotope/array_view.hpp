#pragma once

#include <cstdint>
#include <vector>

#include "biotope/scalar_type.hpp"

namespace biotope {

/// A strided array that it does not own: {rows} or {rows, values}.
struct ArrayView {
  static constexpr int kHost = -1;

  Type type = Type::kF32;
  std::vector<std::int64_t> shape{};
  std::vector<std::int64_t> strides{};  ///< In elements.
  int device = kHost;                   ///< The GPU whose memory `pointer` is in, or kHost.
  const void* pointer = nullptr;

  /// Of values that lie row after row in host memory.
  template <class T>
  static ArrayView of(const std::vector<T>& values, std::int64_t width = 1) {
    const auto rows = static_cast<std::int64_t>(values.size()) / width;
    if (width == 1) return {type_of<T>(), {rows}, {1}, kHost, values.data()};
    return {type_of<T>(), {rows, width}, {width, 1}, kHost, values.data()};
  }

  [[nodiscard]] std::int64_t width() const { return shape.size() < 2 ? 1 : shape.back(); }
};

}  // namespace biotope
