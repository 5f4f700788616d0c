#include "host/io/particles/gsd.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/limits.hpp"
#include "sim/engine/text.hpp"
#include "sim/particles/checks.hpp"
#include "sim/particles/structure.hpp"

namespace biotope {
namespace {

using namespace particles;

/// A file numbers its names once, and may be continued by a later release: add new ones at the end.
constexpr std::string_view kChunkNames[] = {"configuration/step",
                                            "configuration/dimensions",
                                            "configuration/box",
                                            "particles/N",
                                            "particles/types",
                                            "particles/typeid",
                                            "particles/mass",
                                            "particles/charge",
                                            "particles/diameter",
                                            "particles/position",
                                            "particles/velocity",
                                            "particles/image",
                                            "bonds/N",
                                            "bonds/types",
                                            "bonds/typeid",
                                            "bonds/group",
                                            "angles/N",
                                            "angles/types",
                                            "angles/typeid",
                                            "angles/group",
                                            "log/time"};

template <class T>
constexpr GsdChunk::Type gsd_type() {
  using enum GsdChunk::Type;
  if (std::is_floating_point_v<T>) return sizeof(T) == 8 ? kF64 : kF32;
  if (std::is_signed_v<T>) return sizeof(T) == 1 ? kI8 : kI32;
  return sizeof(T) == 1 ? kU8 : (sizeof(T) == 4 ? kU32 : kU64);
}

class FrameWriter {
 public:
  explicit FrameWriter(const Snapshot& snapshot)
      : snapshot_(snapshot),
        settings_(read_settings<Settings>(snapshot.scene)),
        table_(checked(snapshot.table("particles"), settings_)),
        rows_(table_.rows_by_id()) {}

  GsdFrame write() {
    const Box& box = settings_.box;
    add_value("configuration/step", snapshot_.clock.step);
    add_value("configuration/dimensions", static_cast<uint8_t>(box.dimensions));
    add("configuration/box", 6, 1,
        [&](size_t k, int) { return static_cast<int>(k) < box.dimensions ? box.length[k] : 0; });
    add_particles();
    if (settings_.bond_slots() > 0) {
      const Structure structure = structure_of(table_, settings_);
      add_groups("bonds", settings_.bonds, structure.bonds);
      add_groups("angles", settings_.angles, structure.angles);
    }
    add_value("log/time", snapshot_.clock.time(snapshot_.scene));
    return std::move(frame_);
  }

 private:
  template <class ValueAt>
  void add(std::string_view name, size_t rows, int columns, const ValueAt& value_at) {
    using T = decltype(value_at(0, 0));
    GsdChunk& chunk = frame_.emplace_back(
        GsdChunk{static_cast<uint16_t>(std::ranges::find(kChunkNames, name) - kChunkNames),
                 gsd_type<T>(),
                 rows,
                 static_cast<uint32_t>(columns),
                 {}});
    chunk.bytes.reserve(rows * columns * sizeof(T));
    for (size_t row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        const T value = value_at(row, column);
        chunk.bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
      }
    }
  }

  template <class T>
  void add_value(std::string_view name, T value) {
    add(name, 1, 1, [&](size_t, int) { return value; });
  }

  /// A row of letters for each, with a null at its end.
  template <class Named>
  void add_names(const std::string& name, const std::vector<Named>& types) {
    size_t longest = 0;
    for (const Named& type : types) longest = std::max(longest, type.name.size());
    add(name, types.size(), static_cast<int>(longest + 1), [&](size_t row, size_t letter) {
      return static_cast<int8_t>(letter < types[row].name.size() ? types[row].name[letter] : '\0');
    });
  }

  /// Calls `value_at(row of the table, axis)`. In a plane, z is 0.
  template <class ValueAt>
  void add_vectors(std::string_view name, const ValueAt& value_at) {
    add(name, rows_.size(), 3, [&](size_t k, int axis) {
      return axis < settings_.box.dimensions ? value_at(rows_[k], axis) : 0;
    });
  }

  void add_particles() {
    add_value("particles/N", static_cast<uint32_t>(rows_.size()));
    add_names("particles/types", settings_.species);
    const auto species = table_.column("species").plane<uint32_t>();
    add("particles/typeid", rows_.size(), 1, [&](size_t k, int) { return species[rows_[k]]; });
    for (const std::string name : {"mass", "charge", "diameter"}) {
      const auto values = table_.column(name).plane<float>();
      add("particles/" + name, rows_.size(), 1, [&](size_t k, int) { return values[rows_[k]]; });
    }
    const Box& box = settings_.box;
    const ColumnData& position = table_.column("position");
    const ColumnData& velocity = table_.column("velocity");
    const ColumnData& image = table_.column("image");
    // This schema's box has its middle at the origin.
    add_vectors("particles/position", [&](Index row, int axis) {
      return box.wrap(axis, position.plane<float>(axis)[row]) - box.length[axis] / 2;
    });
    add_vectors("particles/velocity",
                [&](Index row, int axis) { return velocity.plane<float>(axis)[row]; });
    add_vectors("particles/image", [&](Index row, int axis) {
      return box.image_once_wrapped(axis, position.plane<float>(axis)[row],
                                    image.plane<int32_t>(axis)[row]);
    });
  }

  template <class Type, class Group>
  void add_groups(const std::string& name, const std::vector<Type>& types,
                  const std::vector<Group>& groups) {
    if (types.empty()) return;
    add_value(name + "/N", static_cast<uint32_t>(groups.size()));
    add_names(name + "/types", types);
    add(name + "/typeid", groups.size(), 1, [&](size_t k, int) { return groups[k].type; });
    add(name + "/group", groups.size(), static_cast<int>(Group{}.atoms().size()),
        [&](size_t k, int member) { return groups[k].atoms()[member]; });
  }

  const Snapshot& snapshot_;
  Settings settings_;
  const TableData& table_;
  std::vector<Index> rows_;
  GsdFrame frame_;
};

/// The values of a chunk, of which there must be `count`, unless that is empty.
template <class T>
std::vector<T> values_of(const GsdFrame& frame, std::string_view chunk_name,
                         std::optional<size_t> count, const std::string& file) {
  const auto number = std::ranges::find(kChunkNames, chunk_name) - kChunkNames;
  const auto chunk = std::ranges::find(frame, number, &GsdChunk::name);
  if (chunk == frame.end() || chunk->type != gsd_type<T>() ||
      (count && chunk->bytes.size() != *count * sizeof(T))) {
    throw InputError(fmt::format("'{}' has a frame without a sound {}", file, chunk_name));
  }
  std::vector<T> values(chunk->bytes.size() / sizeof(T));
  std::ranges::copy(chunk->bytes, reinterpret_cast<char*>(values.data()));
  return values;
}

}  // namespace

Snapshot import_gsd_frame(const GsdFrame& frame, const std::string& name) {
  const uint32_t count = values_of<uint32_t>(frame, "particles/N", 1, name)[0];
  const auto codes = values_of<uint32_t>(frame, "particles/typeid", count, name);
  const auto box = values_of<float>(frame, "configuration/box", 6, name);
  const int dimensions = values_of<uint8_t>(frame, "configuration/dimensions", 1, name)[0];
  Snapshot imported;
  imported.clock.step = values_of<uint64_t>(frame, "configuration/step", 1, name)[0];
  SettingMap& keys = imported.scene.settings;
  keys["count"] = {int64_t{count}, name};
  keys["dimensions"] = {int64_t{dimensions}, name};
  for (int axis = 0; axis < std::min(dimensions, 3); ++axis)
    keys[kSideKeys[axis]] = {double{box[axis]}, name};

  TableData& table = imported.add("particles", count);
  ColumnData& species = table.add<uint32_t>("species");
  const auto letters = values_of<int8_t>(frame, "particles/types", {}, name);
  const std::string names(letters.begin(), letters.end());
  for (const std::string_view one : split(names, '\0')) {
    if (!one.empty()) check_name(species.labels.emplace_back(one), name);
  }
  if (std::ranges::any_of(codes, [&](uint32_t code) { return code >= species.labels.size(); }))
    throw InputError(fmt::format("'{}' has a particle of an unknown type", name));
  std::ranges::copy(codes, species.plane<uint32_t>().begin());
  for (const std::string column : {"mass", "charge", "diameter", "position", "velocity"}) {
    const uint32_t width = column == "position" || column == "velocity" ? 3 : 1;
    const auto values = values_of<float>(frame, "particles/" + column, size_t{count} * width, name);
    ColumnData& planes = table.add<float>(column, width);
    for (uint32_t axis = 0; axis < width; ++axis) {
      const auto plane = planes.plane<float>(axis);
      const float shift = column == "position" ? box[axis] / 2 : 0;
      for (size_t row = 0; row < count; ++row) plane[row] = values[row * width + axis] + shift;
    }
  }
  return imported;
}

GsdFrame gsd_frame(const Snapshot& snapshot) { return FrameWriter(snapshot).write(); }

void write_gsd(const Path& path, const Snapshot& snapshot) {
  write_file(path, new_gsd_file(kChunkNames, gsd_frame(snapshot)));
}

}  // namespace biotope
