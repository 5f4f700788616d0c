#include "host/io/formats.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/checkpoint.hpp"
#include "host/io/csv.hpp"
#include "host/io/limits.hpp"
#include "sim/agents/records.hpp"
#include "sim/engine/registry.hpp"
#include "sim/engine/text.hpp"

namespace biotope {
namespace {

std::map<std::string_view, WorldFormats>& formats_by_world() {
  static std::map<std::string_view, WorldFormats> formats;
  return formats;
}

const Format* writer_of(const WorldFormats& world, const Path& path) {
  const auto found = std::ranges::find_if(world.formats, [&](const Format& format) {
    return format.write != nullptr && format.matches(path);
  });
  return found == world.formats.end() ? nullptr : &*found;
}

const TableData& choose_table(const Snapshot& snapshot, const std::string& name) {
  std::vector<std::string> names;
  for (const TableData& table : snapshot.tables) {
    const auto is_state = [](const ColumnData& column) { return column.role == Role::kState; };
    if (std::ranges::none_of(table.columns, is_state)) continue;
    if (name.empty() || name == table.name) return table;
    names.push_back(table.name);
  }
  throw InputError(fmt::format("there is no table '{}'{} (this world has {})", name,
                               suggestion(name, names), fmt::join(names, ", ")));
}

/// A row of totals gets each value by name too. The numbered columns stay, for programs that read
/// them.
TableData with_named_totals(TableData table, const WorldType& world) {
  const Index only[] = {0};
  for (size_t i = 0, stored = table.columns.size(); i < stored; ++i) {
    const ColumnData& column = table.columns[i];
    const std::vector<std::string> names = world.value_names(column);
    for (uint32_t plane = 0;
         column.width > 1 && plane < std::min<size_t>(column.width, names.size()); ++plane) {
      add_plane(table, as_column_name(column.name + ' ' + names[plane]), column, plane, only);
    }
  }
  return table;
}

void export_table(const Path& path, const TableData& table, const WorldType& world) {
  if (table.rows == 1 && world.value_names != nullptr)
    return write_csv(path, with_named_totals(table, world));
  write_csv(path, table);
}

Snapshot import_run(const Path& path, const Scene& scene, double room,
                    std::vector<std::string>& notices) {
  Snapshot run = read_checkpoint(path, room).snapshot;
  if (run.scene.world != scene.world) {
    throw InputError(fmt::format("{}: this is a checkpoint of the {} world, not of {}",
                                 path.string(), run.scene.world, scene.world));
  }
  run.scene = resolve(run.scene).scene();
  if (const auto read = formats_of(scene.world).read_run)
    return read(std::move(run), {path, scene, notices});
  throw InputError(fmt::format(
      "{0}: the {1} world takes nothing from another run; go on from it with `biotope run {0}`",
      path.string(), scene.world));
}

}  // namespace

RegisterFormats::RegisterFormats(std::string_view world, WorldFormats formats) {
  formats_by_world()[world] = std::move(formats);
}

const WorldFormats& formats_of(const std::string& world) {
  static const WorldFormats kNone{};
  const auto found = formats_by_world().find(world);
  return found == formats_by_world().end() ? kNone : found->second;
}

Snapshot import_file(const Path& path, const Scene& scene, double room,
                     std::vector<std::string>& notices) {
  check_room_to_read(path, room);
  if (is_checkpoint(path)) return import_run(path, scene, room, notices);
  for (const Format& format : formats_of(scene.world).formats) {
    if (format.read != nullptr && format.matches(path)) return format.read({path, scene, notices});
  }
  throw InputError(fmt::format("{}: the {} world cannot start from a '{}' file", path.string(),
                               scene.world, extension_of(path)));
}

bool can_export(const std::string& world, const Path& path) {
  return writer_of(formats_of(world), path) != nullptr;
}

void export_file(const Path& path, const Snapshot& snapshot, const ExportOptions& options) {
  if (!options.table.empty() && extension_of(path) != ".csv") {
    throw InputError("--table picks what goes into a .csv file, so --to must end in .csv");
  }
  if (options.generation != 0 && extension_of(path) != ".toml") {
    throw InputError("--generation picks a champion, so --to must end in .toml");
  }
  const std::string& world = snapshot.scene.world;
  if (extension_of(path) == ".csv")
    return export_table(path, choose_table(snapshot, options.table), world_type(world));
  if (const Format* format = writer_of(formats_of(world), path))
    return format->write(path, snapshot, options);
  for (const auto& [other, formats] : formats_by_world()) {
    if (const Format* format = writer_of(formats, path)) {
      throw InputError(
          fmt::format("{}, and this is the {} world; export to .csv", format->purpose, world));
    }
  }
  throw InputError(
      fmt::format("{}: --to must end in .xyz, .data, .gsd, .csv or .toml", path.string()));
}

}  // namespace biotope
