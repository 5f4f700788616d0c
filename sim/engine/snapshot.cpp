#include "sim/engine/snapshot.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "biotope/error.hpp"

namespace biotope {
namespace {

template <class Named>
const Named* find_named(const std::deque<Named>& all, std::string_view name) {
  const auto found =
      std::ranges::find(all, name, [](const Named& one) -> auto& { return one.name; });
  return found == all.end() ? nullptr : &*found;
}

template <class Id>
void sort_by_id(std::vector<Index>& rows, std::span<const Id> ids) {
  std::erase_if(rows, [&](Index row) { return ids[row] == kNoId<Id>; });
  std::ranges::stable_sort(rows, {}, [&](Index row) { return ids[row]; });
}

}  // namespace

size_t size_of(Type type) {
  return with_type(type, [](auto zero) { return sizeof zero; });
}

void ColumnShape::expect(Type expected_type, uint32_t expected_width) const {
  if (type == expected_type && width == expected_width) return;
  throw InputError(fmt::format("the stored column '{}' is {} x {}, where {} x {} is needed", name,
                               kTypeNames[static_cast<size_t>(type)], width,
                               kTypeNames[static_cast<size_t>(expected_type)], expected_width));
}

ColumnData& TableData::add(ColumnShape shape) {
  const size_t bytes = size_of(shape.type) * shape.width * rows;
  return columns.emplace_back(ColumnData{std::move(shape), std::vector<std::byte>(bytes)});
}

const ColumnData* TableData::find(std::string_view column_name) const {
  return find_named(columns, column_name);
}

const ColumnData& TableData::column(std::string_view column_name) const {
  if (const ColumnData* found = find(column_name)) return *found;
  throw InputError(fmt::format("the stored table '{}' has no column '{}'", name, column_name));
}

ColumnData& TableData::column(std::string_view column_name) {
  return const_cast<ColumnData&>(std::as_const(*this).column(column_name));
}

std::vector<Index> TableData::rows_by_id() const {
  std::vector<Index> order(rows);
  std::iota(order.begin(), order.end(), Index{0});
  if (const ColumnData* ids = find("id")) {
    if (ids->type == Type::kU32) {
      sort_by_id(order, ids->plane<uint32_t>());
    } else {
      sort_by_id(order, ids->plane<uint64_t>());
    }
  }
  return order;
}

double Clock::time(const Scene& scene) const {
  const auto dt = scene.settings.find("dt");
  const double length = dt == scene.settings.end() ? 1 : std::get<double>(dt->second.value);
  return base_time + static_cast<double>(step - base_step) * length;
}

TableData& Snapshot::add(std::string name, Index rows) {
  return tables.emplace_back(TableData{std::move(name), rows});
}

const TableData* Snapshot::find(std::string_view name) const { return find_named(tables, name); }

const TableData& Snapshot::table(std::string_view name) const {
  if (const TableData* found = find(name)) return *found;
  throw InputError(fmt::format("the stored state has no table '{}'", name));
}

TableData& Snapshot::table(std::string_view name) {
  return const_cast<TableData&>(std::as_const(*this).table(name));
}

}  // namespace biotope
