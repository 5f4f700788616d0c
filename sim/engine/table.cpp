#include "sim/engine/table.hpp"

#include <stdexcept>

#include <fmt/format.h>

#include "biotope/error.hpp"

namespace biotope {
namespace {

/// Planes start on a cache line and leave room for a whole vector at the last row. An odd number of
/// 32-row groups keeps planes from falling on the same cache sets when the capacity is a power
/// of 2.
size_t plane_stride(Index capacity) { return (divide_up<size_t>(capacity, 32) | 1) * 32; }

}  // namespace

Table::Table(Device& device, const TableData& stored, Index capacity)
    : device_(&device), name_(stored.name), capacity_(capacity), stride_(plane_stride(capacity)) {
  for (const ColumnData& column : stored.columns) add(column, true);
  upload(stored, 0);
}

void Table::add(const ColumnShape& shape, bool saved) {
  const size_t bytes = stride_ * shape.width * size_of(shape.type);
  columns_.push_back({shape, saved, std::make_shared<Buffer<std::byte>>(*device_, bytes)});
}

const Table::Column& Table::find(std::string_view name) const {
  for (const Column& column : columns_) {
    if (column.shape.name == name) return column;
  }
  throw InputError(fmt::format("the stored table '{}' has no column '{}'", name_, name));
}

std::byte* Table::at(const Column& column, uint32_t plane, Index row) const {
  return column.bytes->data() + (plane * stride_ + row) * size_of(column.shape.type);
}

void Table::list(Index rows, std::vector<LiveColumn>& columns) const {
  for (const auto& [shape, saved, bytes, spare] : columns_) {
    if (saved) columns.push_back({name_, shape, rows, {bytes, bytes->data()}, stride_});
  }
}

TableData Table::download(Index first, Index count) const {
  TableData rows{name_, count};
  for (const Column& column : columns_) {
    if (!column.saved) continue;
    ColumnData& copy = rows.add(column.shape);
    const size_t plane_bytes = count * size_of(copy.type);
    for (uint32_t plane = 0; plane < copy.width; ++plane) {
      device_->download(copy.bytes.data() + plane * plane_bytes, at(column, plane, first),
                        plane_bytes);
    }
  }
  return rows;
}

void Table::upload(const TableData& rows, Index first) {
  if (size_t{first} + rows.rows > capacity_) {
    throw InputError(fmt::format("the table '{}' has room for {} rows, not {}", name_, capacity_,
                                 size_t{first} + rows.rows));
  }
  for (const ColumnData& source : rows.columns) {
    const Column& column = find(source.name);
    source.expect(column.shape.type, column.shape.width);
    const size_t plane_bytes = rows.rows * size_of(source.type);
    for (uint32_t plane = 0; plane < source.width; ++plane) {
      device_->upload(at(column, plane, first), source.bytes.data() + plane * plane_bytes,
                      plane_bytes);
    }
  }
}

void Table::permute(const Index* order, Index count) {
  std::vector<PlaneCopy> planes;
  for (Column& column : columns_) {
    if (size_of(column.shape.type) != 4) {
      throw InputError(fmt::format("the column '{}' must have 32-bit values", column.shape.name));
    }
    if (!column.spare && !device_->permutes_in_place()) {
      column.spare = std::make_shared<Buffer<std::byte>>(*device_, column.bytes->size());
    }
    std::byte* to = (column.spare ? column.spare : column.bytes)->data();
    for (uint32_t plane = 0; plane < column.shape.width; ++plane) {
      planes.push_back({at(column, plane, 0), to + plane * stride_ * 4});
    }
  }
  device_->permute(planes, order, count);
  swap_buffers();
}

void Table::swap_buffers() {
  if (device_->permutes_in_place()) return;
  for (Column& column : columns_) std::swap(column.bytes, column.spare);
  is_swapped_ = !is_swapped_;
}

void* Table::in_use(void* buffer) const {
  for (const Column& column : columns_) {
    if (column.spare && column.spare->data() == buffer) return column.bytes->data();
  }
  return buffer;
}

}  // namespace biotope
