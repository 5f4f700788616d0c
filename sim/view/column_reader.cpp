#include "sim/view/column_reader.hpp"

#include <fmt/format.h>

namespace biotope {
namespace {

constexpr uint32_t kWidestListed = 32;

bool names_an_id(const ColumnShape& shape) {
  const std::string& name = shape.name;
  return shape.type <= Type::kU64 &&
         (name == "id" || name == "lineage" || name.starts_with("parent") || name.ends_with("_id"));
}

}  // namespace

Occupancy Rows::occupancy() const {
  const auto ids = table == nullptr ? std::nullopt : find_quantity(*table, "id");
  return {live, ids ? ids->reading : ColumnReader{}};
}

std::vector<Quantity> quantities_of(const Table& table) {
  std::vector<Quantity> quantities;
  for (const Table::Column& column : table.columns()) {
    const ColumnShape& shape = column.shape;
    if (shape.role != Role::kState || shape.width > kWidestListed) continue;
    const ColumnReader whole{column.bytes->data(), table.stride(), shape.type, shape.width};
    const bool is_vector = shape.width <= 3 && shape.type >= Type::kF32;
    if (shape.width == 1 || is_vector) {
      quantities.push_back({shape.name == "velocity" ? "speed" : shape.name, whole, shape.labels,
                            names_an_id(shape)});
    }
    for (uint32_t plane = 0; shape.width > 1 && plane < shape.width; ++plane) {
      const std::byte* data = whole.data + plane * whole.stride * size_of(shape.type);
      const std::string part = is_vector ? std::string(1, "xyz"[plane]) : fmt::to_string(plane);
      quantities.push_back(
          {shape.name + '.' + part, {data, 0, shape.type}, shape.labels, names_an_id(shape)});
    }
  }
  return quantities;
}

std::optional<Quantity> find_quantity(const Table& table, const std::string& name) {
  for (Quantity& quantity : quantities_of(table)) {
    if (quantity.name == name || (quantity.name == "speed" && name == "velocity")) {
      return std::move(quantity);
    }
  }
  return std::nullopt;
}

}  // namespace biotope
