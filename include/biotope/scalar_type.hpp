#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>

namespace biotope {

/// The types that a column can have.
using ColumnTypes = std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t,
                               std::int32_t, std::int64_t, float, double>;
enum class Type : std::uint8_t { kU8, kU16, kU32, kU64, kI32, kI64, kF32, kF64 };

template <class T, std::size_t kAt = 0>
constexpr Type type_of() {
  if constexpr (std::is_same_v<T, std::tuple_element_t<kAt, ColumnTypes>>) {
    return static_cast<Type>(kAt);
  } else {
    return type_of<T, kAt + 1>();
  }
}

}  // namespace biotope
