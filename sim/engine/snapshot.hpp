// A world's whole state in host memory, as named tables of named, typed columns. Set-up makes one,
// a checkpoint stores one, and every world on either back end is built from one.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "biotope/scalar_type.hpp"
#include "sim/config/scene.hpp"
#include "sim/engine/portable.hpp"

namespace biotope {

/// Random streams hold 48 bits of the step.
inline constexpr double kLastStep = 0x1p48 - 1;

/// As a checkpoint has them.
inline constexpr std::string_view kTypeNames[] = {"u8",  "u16", "u32", "u64",
                                                  "i32", "i64", "f32", "f64"};

/// Calls `visit` with a zero of the C++ type that `type` stands for.
template <size_t kAt = 0, class Visit>
auto with_type(Type type, Visit&& visit) {
  if constexpr (kAt + 1 < std::tuple_size_v<ColumnTypes>) {
    if (type != static_cast<Type>(kAt)) return with_type<kAt + 1>(type, visit);
  }
  return visit(std::tuple_element_t<kAt, ColumnTypes>{});
}

size_t size_of(Type type);

enum class Role : uint8_t {
  kState,  ///< What the world is: digested and exported.
  kOrder,  ///< Bookkeeping, such as the order of later sums: saved, but not digested or exported.
};

struct ColumnShape {
  std::string name;
  Type type = Type::kF32;
  uint32_t width = 1;  ///< Values a row: 3 for a position.
  Role role = Role::kState;
  std::vector<std::string> labels{};  ///< For a column of codes, such as species: their names.

  /// Throws unless this is what a world expects, which a foreign checkpoint may not be.
  void expect(Type expected_type, uint32_t expected_width) const;
};

/// A column, one plane after another: all x, then all y, then all z.
struct ColumnData : ColumnShape {
  std::vector<std::byte> bytes{};

  template <class T>
  [[nodiscard]] std::span<T> plane(uint32_t index = 0) {
    expect(type_of<T>(), width);
    const size_t rows = bytes.size() / sizeof(T) / width;
    return {reinterpret_cast<T*>(bytes.data()) + index * rows, rows};
  }

  template <class T>
  [[nodiscard]] std::span<const T> plane(uint32_t index = 0) const {
    expect(type_of<T>(), width);
    const size_t rows = bytes.size() / sizeof(T) / width;
    return {reinterpret_cast<const T*>(bytes.data()) + index * rows, rows};
  }
};

/// In a column called "id", all bits set marks a vacant row.
template <class Id>
inline constexpr Id kNoId = ~Id{0};

struct TableData {
  std::string name;
  Index rows = 0;
  std::deque<ColumnData> columns{};  // A deque, so that references outlive the next `add`.

  /// Adds a column of zeros.
  template <class T>
  ColumnData& add(std::string column_name, uint32_t width = 1, Role role = Role::kState) {
    return add({std::move(column_name), type_of<T>(), width, role});
  }
  ColumnData& add(ColumnShape shape);

  [[nodiscard]] const ColumnData* find(std::string_view column_name) const;
  [[nodiscard]] const ColumnData& column(std::string_view column_name) const;
  [[nodiscard]] ColumnData& column(std::string_view column_name);

  /// The rows that are not vacant, by id; all rows as they lie if there is no "id" column.
  [[nodiscard]] std::vector<Index> rows_by_id() const;
};

/// Time is worked out from the last change of `dt`, not summed, so batching cannot round it.
struct Clock {
  uint64_t step = 0;
  uint64_t base_step = 0;
  double base_time = 0;

  [[nodiscard]] double time(const Scene& scene) const;
};

struct Snapshot {
  Scene scene;
  Clock clock{};
  std::deque<TableData> tables{};

  TableData& add(std::string name, Index rows);
  [[nodiscard]] const TableData* find(std::string_view name) const;
  [[nodiscard]] const TableData& table(std::string_view name) const;
  [[nodiscard]] TableData& table(std::string_view name);
};

}  // namespace biotope
