#include "host/io/digest.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include "host/io/scene_file.hpp"

namespace biotope {
namespace {

uint64_t hash_state(const Snapshot& snapshot) {
  uint64_t hash = snapshot.clock.step;
  for (const TableData& table : snapshot.tables) {
    const std::vector<Index> rows = table.rows_by_id();
    for (const ColumnData& column : table.columns) {
      if (column.role != Role::kState) continue;
      with_type(column.type, [&]<class T>(T) {
        std::vector<T> ordered(rows.size());
        for (uint32_t plane = 0; plane < column.width; ++plane) {
          const std::span<const T> values = column.plane<T>(plane);
          for (size_t k = 0; k < rows.size(); ++k) ordered[k] = values[rows[k]];
          hash = XXH3_64bits_withSeed(ordered.data(), ordered.size() * sizeof(T), hash);
        }
      });
    }
  }
  return hash;
}

}  // namespace

std::string digest(const Snapshot& snapshot) {
  return fmt::format("{:016x}", hash_state(snapshot));
}

std::string digest(std::string_view text) {
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

std::string run_id(const Snapshot& start) {
  const std::string scene = format_scene(start.scene);
  return fmt::format("{:016x}",
                     XXH3_64bits_withSeed(scene.data(), scene.size(), hash_state(start)));
}

}  // namespace biotope
