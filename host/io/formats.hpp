// The files that each world starts from and is exported to. Any table of any world goes to CSV.
#pragma once

#include "biotope/options.hpp"
#include "host/io/file.hpp"
#include "sim/engine/snapshot.hpp"

namespace biotope {

struct Import {
  const Path& path;
  const Scene& scene;  ///< That is to start from it.
  std::vector<std::string>& notices;
};

struct Format {
  const char* purpose;  ///< For one who asks it of another world: "XYZ holds particles".
  bool (*matches)(const Path&);
  Snapshot (*read)(const Import&) = nullptr;
  void (*write)(const Path&, const Snapshot&, const ExportOptions&) = nullptr;
};

struct WorldFormats {
  std::vector<Format> formats;
  /// What a new run takes from a checkpoint of this world.
  Snapshot (*read_run)(Snapshot run, const Import&) = nullptr;
  /// Amends a scene that has a `from` file, given the changes from the command line.
  void (*amend_scene)(const SettingMap& changes, Scene& scene) = nullptr;
  /// Which keys of an import's scene go into the new one; all of them, if this is null.
  bool (*takes_key)(const std::string& key) = nullptr;
};

/// Define one at namespace scope.
struct RegisterFormats {
  RegisterFormats(std::string_view world, WorldFormats formats);
};

/// Empty for a world that has none.
const WorldFormats& formats_of(const std::string& world);

/// What a `--from` file holds: tables for set-up, and in its scene the keys that the file decides.
/// `room` is the free memory.
Snapshot import_file(const Path& path, const Scene& scene, double room,
                     std::vector<std::string>& notices);

bool can_export(const std::string& world, const Path& path);

void export_file(const Path& path, const Snapshot& snapshot, const ExportOptions& options = {});

}  // namespace biotope
