// Checks on the arrays that a caller hands in.
#pragma once

#include <string>

#include "biotope/array_view.hpp"

namespace biotope {

/// Throws unless the array has this type and shape. A width of 1 needs no axis of its own.
void check_array(const std::string& name, const ArrayView& array, Type type, int64_t rows,
                 int64_t width);

/// Of an array that has passed that check.
template <class T>
const T& value_at(const ArrayView& array, int64_t row, int64_t k = 0) {
  return static_cast<const T*>(array.pointer)[row * array.strides[0] + k * array.strides.back()];
}

/// Throws if a float32 array in host memory holds a NaN or an infinity.
void check_finite(const std::string& name, const ArrayView& array);

}  // namespace biotope
