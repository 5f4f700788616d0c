#include "fuzz/damage.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <xxhash.h>

#include "sim/engine/registry.hpp"

namespace biotope::fuzz {
namespace {

template <class T>
T draw_value(T present, Choices& choices) {
  using Limits = std::numeric_limits<T>;
  const size_t way = choices.below(4);
  if (way == 0) return static_cast<T>(choices.below(10));
  if constexpr (std::is_integral_v<T>) {
    if (way == 1) return static_cast<T>(~choices.below(3));
    if (way == 2) return static_cast<T>(static_cast<uint64_t>(present) + choices.below(5) - 2);
    const uint64_t power = uint64_t{1} << choices.below(Limits::digits);
    return static_cast<T>(power - choices.below(2));
  } else {
    const T sign = choices.below(2) == 0 ? 1 : -1;
    const T oddities[] = {Limits::quiet_NaN(), Limits::infinity(), Limits::max(),
                          Limits::denorm_min()};
    if (way == 1) return sign * choices.one_of(oddities);
    return sign * std::ldexp(way == 2 ? present : T{1}, static_cast<int>(choices.below(80)) - 16);
  }
}

/// One value, or a whole plane. Most rows of some tables are vacant, so the first are favoured.
void change_values(ColumnData& column, bool all, Choices& choices) {
  with_type(column.type, [&]<class T>(T) {
    const auto values = column.plane<T>(static_cast<uint32_t>(choices.below(column.width)));
    if (values.empty()) return;
    T& one = values[choices.below(std::min<size_t>(values.size(), 256))];
    one = draw_value(one, choices);
    if (all) std::ranges::fill(values, T{one});
  });
}

void fit_bytes(ColumnData& column, Index rows) {
  column.bytes.resize(size_of(column.type) * column.width * rows);
}

void change_shape(TableData& table, Choices& choices) {
  const auto column = table.columns.begin() + choices.below(table.columns.size());
  switch (choices.below(7)) {
    case 0: column->type = static_cast<Type>(choices.below(std::size(kTypeNames))); break;
    case 1: column->width = static_cast<uint32_t>(1 + choices.below(8)); break;
    case 2: column->labels.resize(choices.below(4), "label"); break;
    case 3: column->name = choices.one_of(table.columns).name; break;
    case 4: table.columns.emplace_back(*column).name += choices.below(2) == 0 ? "" : "2"; break;
    case 5: table.columns.erase(column); break;
    default: table.rows = static_cast<Index>(choices.below(table.rows + 3));
  }
  for (ColumnData& each : table.columns) fit_bytes(each, table.rows);
}

double draw_number(const Parameter& parameter, double present, Choices& choices) {
  const size_t way = choices.below(4);
  if (way == 0) return parameter.min;
  if (way == 1) return parameter.max;
  return std::ldexp(way == 2 ? present : 1, static_cast<int>(choices.below(32)) - 12);
}

}  // namespace

void damage(Snapshot& state, Choices& choices) {
  if (state.tables.empty()) return;
  const auto table = state.tables.begin() + choices.below(state.tables.size());
  const size_t way = choices.below(16);
  if (way == 15 || table->columns.empty()) {
    state.tables.erase(table);
  } else if (way == 14) {
    state.clock.step = draw_value(state.clock.step, choices);
  } else if (way >= 12) {
    change_shape(*table, choices);
  } else {
    change_values(choices.one_of(table->columns), way >= 8, choices);
  }
}

std::string sealed(std::string_view body) {
  const uint64_t checksum = XXH3_64bits(body.data(), body.size());
  return std::string(body).append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
}

std::string draw_assignment(const Scene& scene, Choices& choices) {
  const Parameters resolved = resolve(scene);
  std::vector<Parameter> keys = resolved.declared();
  std::erase_if(keys, [](const Parameter& one) {
    return one.key.starts_with("look.") || one.key.starts_with("camera.");
  });
  const Parameter& parameter = choices.one_of(keys);
  Value value = resolved.scene().settings.at(parameter.key).value;
  if (!parameter.choices.empty()) {
    value = choices.one_of(parameter.choices);
  } else if (auto* flag = std::get_if<bool>(&value)) {
    *flag = !*flag;
  } else if (auto* real = std::get_if<double>(&value)) {
    *real = draw_number(parameter, *real, choices);
  } else if (const auto* whole = std::get_if<int64_t>(&value)) {
    value = std::round(draw_number(parameter, static_cast<double>(*whole), choices));
  } else if (auto* numbers = std::get_if<Numbers>(&value)) {
    numbers->resize(choices.below(6), 1);
    for (double& number : *numbers) number = draw_number(parameter, number, choices);
  } else {
    const char* texts[] = {"", " ", "*:*"};
    value = fmt::format("'{}'", choices.one_of(texts));
  }
  return fmt::format("{}={}", parameter.key, to_text(value));
}

}  // namespace biotope::fuzz
