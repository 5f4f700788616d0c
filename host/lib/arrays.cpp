#include "host/lib/arrays.hpp"

#include <cmath>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/engine/snapshot.hpp"

namespace biotope {

void check_array(const std::string& name, const ArrayView& array, Type type, int64_t rows,
                 int64_t width) {
  if (array.type != type) {
    throw InputError(fmt::format("{} must be {}, not {}", name,
                                 kTypeNames[static_cast<size_t>(type)],
                                 kTypeNames[static_cast<size_t>(array.type)]));
  }
  const size_t axes = array.shape.size();
  if (axes < 1 || axes > 2 || array.shape[0] != rows || array.width() != width || rows < 0) {
    throw InputError(fmt::format("{} must have the shape ({}{}), not ({})", name, rows,
                                 width == 1 ? "" : fmt::format(", {}", width),
                                 fmt::join(array.shape, ", ")));
  }
  if (array.strides.size() != axes || (array.pointer == nullptr && rows > 0))
    throw InputError(fmt::format("{} needs a pointer, and a stride for each axis", name));
}

void check_finite(const std::string& name, const ArrayView& array) {
  for (int64_t k = 0; k < array.width(); ++k) {
    for (int64_t row = 0; row < array.shape[0]; ++row) {
      if (std::isfinite(value_at<float>(array, row, k))) continue;
      throw InputError(
          fmt::format("{} has {} in row {}", name, value_at<float>(array, row, k), row));
    }
  }
}

}  // namespace biotope
