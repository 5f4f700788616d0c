// A simulation's state where it lies, without a copy.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "biotope/array_view.hpp"
#include "biotope/export.hpp"

namespace biotope {

/// Its memory lasts as long as it does, even if the simulation ends. Brains' weights lie in tiles,
/// so their shape is {tiles, rows in a tile, values}.
class BIOTOPE_API ColumnView : public ArrayView {
 public:
  struct Owner;

  std::string name;
  std::int64_t rows = 0;            ///< Without any that only fill the last tile.
  bool writable = false;            ///< Only while it is being edited.
  std::vector<std::string> labels;  ///< For a column of codes, such as species: their names.

  /// Whether the simulation has changed since. Rows may then have moved, so ask for a new view.
  [[nodiscard]] bool stale() const;
  /// Throws an InputError if it has.
  void require_fresh() const;

  /// Has the simulation's next call wait for whatever is then queued on a cudaStream_t, on which
  /// you use this column. The stream must live until that call.
  void used_on(void* stream) const;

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

  /// The same for `rows` x `width()` values of a type that is known only at run time, and back.
  void copy_to_host(Type wanted, void* values) const;
  void copy_from_host(Type given, const void* values) const;

 private:
  friend class Simulation;
  friend Owner;

  [[nodiscard]] void* checked(Type wanted, bool to_write) const;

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
