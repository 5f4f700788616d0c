// Reading any column of any table as a number, for colours, histograms and the inspector.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/engine/table.hpp"

namespace biotope {

/// One plane of a column, or the length of a vector in several.
struct ColumnReader {
  const std::byte* data = nullptr;
  size_t stride = 0;
  Type type = Type::kF32;
  uint32_t planes = 1;

  template <class Number>
  [[nodiscard]] BIOTOPE_HD Number as(size_t at) const {
    switch (type) {
      case Type::kU8: return static_cast<Number>(reinterpret_cast<const uint8_t*>(data)[at]);
      case Type::kU16: return static_cast<Number>(reinterpret_cast<const uint16_t*>(data)[at]);
      case Type::kU32: return static_cast<Number>(reinterpret_cast<const uint32_t*>(data)[at]);
      case Type::kU64: return static_cast<Number>(reinterpret_cast<const uint64_t*>(data)[at]);
      case Type::kI32: return static_cast<Number>(reinterpret_cast<const int32_t*>(data)[at]);
      case Type::kI64: return static_cast<Number>(reinterpret_cast<const int64_t*>(data)[at]);
      case Type::kF32: return static_cast<Number>(reinterpret_cast<const float*>(data)[at]);
      default: return static_cast<Number>(reinterpret_cast<const double*>(data)[at]);
    }
  }

  BIOTOPE_HD float operator()(Index row) const {
    if (planes == 1) return as<float>(row);
    float squared = 0;
    for (uint32_t plane = 0; plane < planes; ++plane) {
      const auto part = as<float>(plane * stride + row);
      squared += part * part;
    }
    return sqrtf(squared);
  }
};

/// Which rows are in use, and their ids. In a table without an "id" column, a row is its own id.
struct Occupancy {
  const Index* live = nullptr;
  ColumnReader ids{};

  [[nodiscard]] BIOTOPE_HD uint64_t id(Index row) const {
    return ids.data == nullptr ? row : ids.as<uint64_t>(row);
  }

  BIOTOPE_HD bool operator()(Index row) const {
    const uint64_t vacant = ids.type == Type::kU32 ? kNoId<uint32_t> : kNoId<uint64_t>;
    return (live == nullptr || row < *live) && id(row) != vacant;
  }
};

/// The first `count` rows of a table, or `count` things that are in no table.
struct Rows {
  const Table* table = nullptr;
  Index count = 0;
  const Index* live = nullptr;  ///< If not null: on the device, how many of them are in use.

  [[nodiscard]] Occupancy occupancy() const;
};

/// A number that each row of a table has.
struct Quantity {
  std::string name;
  ColumnReader reading;
  std::vector<std::string> labels{};  ///< If it is a code, such as a species.
  bool is_id = false;                 ///< Whether its size means nothing, as for a lineage.
};

/// "charge", "velocity.x", "velocity" for its length, and "speed" for the same. Columns of more
/// than 32 values, such as weights, are left out.
std::vector<Quantity> quantities_of(const Table& table);
std::optional<Quantity> find_quantity(const Table& table, const std::string& name);

}  // namespace biotope
