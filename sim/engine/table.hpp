#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/engine/buffer.hpp"
#include "sim/engine/snapshot.hpp"

namespace biotope {

/// A rule's view of a column with several values a row.
template <class T>
struct Planes {
  T* data = nullptr;
  size_t stride = 0;

  BIOTOPE_HD T* operator[](size_t plane) const { return data + plane * stride; }
};

/// A column where it lies, for the library's users. It may outlive its table, but not the device.
struct LiveColumn {
  std::string table;
  ColumnShape shape;
  Index rows;
  std::shared_ptr<void> data;
  size_t stride;       ///< From a value of a row to its next.
  bool tiled = false;  ///< Whether rows lie in tiles of `stride`, each with all their values.
};

/// A table's columns in a device's memory, allocated once for `capacity` rows.
class Table {
 public:
  struct Column {
    ColumnShape shape;
    bool saved;
    std::shared_ptr<Buffer<std::byte>> bytes;
    std::shared_ptr<Buffer<std::byte>> spare{};  ///< The other half of a double buffer.
  };

  /// Rows beyond the stored ones start as zeros.
  Table(Device& device, const TableData& stored, Index capacity);
  Table(Device& device, const TableData& stored) : Table(device, stored, stored.rows) {}

  /// Adds a column of zeros that moves with its row but is never saved.
  template <class T>
  Planes<T> add_working(const std::string& name, uint32_t width = 1) {
    add({name, type_of<T>(), width}, false);
    return planes<T>(name, width);
  }

  /// These throw if the stored column is missing or has another shape.
  template <class T>
  [[nodiscard]] Planes<T> planes(std::string_view name, uint32_t width) const {
    const Column& found = find(name);
    found.shape.expect(type_of<T>(), width);
    return {reinterpret_cast<T*>(found.bytes->data()), stride_};
  }

  template <class T>
  [[nodiscard]] T* column(std::string_view name) const {
    return planes<T>(name, 1).data;
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Index capacity() const { return capacity_; }
  [[nodiscard]] size_t stride() const { return stride_; }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }

  /// Adds the saved columns to a list.
  void list(Index rows, std::vector<LiveColumn>& columns) const;

  /// The saved columns of `count` rows from `first`.
  [[nodiscard]] TableData download(Index first, Index count) const;
  [[nodiscard]] TableData download() const { return download(0, capacity_); }

  /// Writes rows from `first` on. Columns that `rows` lacks keep their values.
  void upload(const TableData& rows, Index first);

  /// Row k takes the values of row order[k], for k below `count`. Columns must be 32 bits wide.
  /// A GPU gathers them into spare buffers and swaps those in, so pointers must then `follow`.
  void permute(const Index* order, Index count);

  /// The host's part of `permute`, for when a graph has done the device's.
  void swap_buffers();
  [[nodiscard]] bool is_swapped() const { return is_swapped_; }

  /// Moves each pointer that a swap has left at a spare buffer to its column's values.
  template <class... T>
  void follow(T*&... columns) const {
    ((columns = static_cast<T*>(in_use(columns))), ...);
  }

 private:
  void add(const ColumnShape& shape, bool saved);
  [[nodiscard]] const Column& find(std::string_view name) const;
  [[nodiscard]] std::byte* at(const Column& column, uint32_t plane, Index row) const;
  [[nodiscard]] void* in_use(void* buffer) const;

  Device* device_;
  std::string name_;
  Index capacity_;
  size_t stride_;
  std::vector<Column> columns_;
  bool is_swapped_ = false;
};

}  // namespace biotope
