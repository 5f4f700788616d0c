// A simulation's state where it lies, without a copy.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "biotope/export.hpp"
#include "biotope/scalar_type.hpp"

namespace biotope {

/// A strided array. Its memory lasts as long as it does, even if the simulation ends.
class BIOTOPE_API ColumnView {
 public:
  static constexpr int kHost = -1;
  struct Owner;

  std::string name;
  Type type = Type::kF32;
  /// {rows} or {rows, values}. Brains' weights lie in tiles: {tiles, rows in a tile, values}.
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> strides;  ///< In elements.
  std::int64_t rows = 0;              ///< Without any that only fill the last tile.
  int device = kHost;                 ///< The GPU whose memory `pointer` is in, or kHost.
  const void* pointer = nullptr;
  bool writable = false;            ///< Only while it is being edited.
  std::vector<std::string> labels;  ///< For a column of codes, such as species: their names.

  /// Whether the simulation has changed since. Rows may then have moved, so ask for a new view.
  [[nodiscard]] bool stale() const;

  // These throw an InputError if T is not the column's type, or the view is stale.

  template <class T>
  [[nodiscard]] const T* data() const {
    return static_cast<const T*>(checked(type_of<T>(), false));
  }

  template <class T>
  [[nodiscard]] T* mutable_data() const {
    return static_cast<T*>(checked(type_of<T>(), true));
  }

  /// A copy in host memory, row after row.
  template <class T>
  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(static_cast<std::size_t>(rows * width()));
    copy_to_host(type_of<T>(), values.data());
    return values;
  }

  [[nodiscard]] std::int64_t width() const { return shape.size() == 1 ? 1 : shape.back(); }

 private:
  friend class Simulation;

  [[nodiscard]] void* checked(Type wanted, bool to_write) const;
  void copy_to_host(Type wanted, void* values) const;

  std::shared_ptr<Owner> owner_;
};

/// In a table with an "id" column, a row whose id has all bits set is vacant.
struct BIOTOPE_API TableView {
  std::string name;
  std::vector<ColumnView> columns;

  /// Throws an InputError if there is none.
  [[nodiscard]] const ColumnView& column(const std::string& column_name) const;
  [[nodiscard]] std::int64_t rows() const { return columns.front().rows; }
  [[nodiscard]] bool stale() const { return columns.front().stale(); }
};

}  // namespace biotope
