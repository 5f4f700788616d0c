#include "host/io/formats.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "host/io/brains_csv.hpp"
#include "host/io/champion.hpp"
#include "host/io/checkpoint.hpp"
#include "host/io/csv.hpp"
#include "host/io/gsd.hpp"
#include "host/io/lammps_data.hpp"
#include "host/io/limits.hpp"
#include "host/io/named_units.hpp"
#include "host/io/particles_import.hpp"
#include "host/io/xyz.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/worlds.hpp"

namespace biotope {
namespace {

bool is_xyz(const Path& path) {
  return extension_of(path) == ".xyz" || extension_of(path) == ".extxyz";
}

/// LAMMPS's own examples are called data.NAME.
bool is_lammps_data(const Path& path) {
  const std::string extension = extension_of(path);
  return extension == ".data" || extension == ".lmp" || extension == ".lammps" ||
         (path.stem() == "data" && extension != ".csv");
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

Snapshot import_run(const Path& path, const Scene& scene, double room,
                    std::vector<std::string>& notices) {
  Snapshot run = read_checkpoint(path, room).snapshot;
  if (run.scene.world != scene.world) {
    throw InputError(fmt::format("{}: this is a checkpoint of the {} world, not of {}",
                                 path.string(), run.scene.world, scene.world));
  }
  run.scene = resolve(run.scene).scene();
  if (scene.world == "particles") {
    note_other_units(to_text(run.scene.settings.at("units").value), path, scene, notices);
    return import_particles(run, scene);
  }
  if (scene.world == "machines") return champion_of(run);
  if (scene.world != "foragers") {
    throw InputError(fmt::format(
        "{0}: the {1} world takes nothing from another run; go on from it with `biotope run {0}`",
        path.string(), scene.world));
  }
  if (run.find("brains") == nullptr) {
    throw InputError(fmt::format("{}: there are no brains in it", path.string()));
  }
  run.scene.settings.clear();
  return run;
}

}  // namespace

Snapshot import_file(const Path& path, const Scene& scene, double room,
                     std::vector<std::string>& notices) {
  check_room_to_read(path, room);
  if (is_checkpoint(path)) return import_run(path, scene, room, notices);
  if (scene.world == "foragers") return parse_brains_csv(read_text(path), path.string());
  if (scene.world == "particles" && is_xyz(path))
    return parse_xyz(read_text(path), path.string(), scene, notices);
  if (scene.world == "particles" && is_lammps_data(path)) {
    return parse_lammps_data(read_text(path), path.string(), scene, notices);
  }
  if (scene.world == "machines" && extension_of(path) == ".toml") return read_champion(path);
  throw InputError(fmt::format("{}: the {} world cannot start from a '{}' file", path.string(),
                               scene.world, extension_of(path)));
}

void export_file(const Path& path, const Snapshot& snapshot, const std::string& table) {
  const std::string extension = extension_of(path);
  if (extension == ".csv") return write_csv(path, choose_table(snapshot, table));
  if (extension == ".gsd") return write_gsd(path, snapshot);
  if (is_xyz(path) || is_lammps_data(path)) {
    Replacement file(path);
    (is_xyz(path) ? write_xyz : write_lammps_data)(
        snapshot, [&](std::string_view text) { file.write(text); });
    return file.commit();
  }
  throw InputError(
      fmt::format("{}: --to must end in .xyz, .data, .gsd, .csv or .toml", path.string()));
}

}  // namespace biotope
