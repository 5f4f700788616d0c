#include <algorithm>

#include <fmt/format.h>

#include "host/io/formats.hpp"
#include "host/io/particles/from_run.hpp"
#include "host/io/particles/gsd.hpp"
#include "host/io/particles/lammps_data.hpp"
#include "host/io/particles/named_units.hpp"
#include "host/io/particles/xyz.hpp"
#include "sim/engine/text.hpp"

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

/// A resolved scene sets every key, so it must say which were meant to win over the file's
/// particles.
void note_overrides(const SettingMap& changes, Scene& scene) {
  if (changes.contains("from_overrides")) return;
  Value& value = scene.settings.try_emplace("from_overrides", Setting{""}).first->second.value;
  std::string keys = changes.contains("from") ? "" : to_text(value);
  for (const auto& [key, setting] : changes) {
    const bool is_trait =
        key.ends_with(".charge") || key.ends_with(".mass") || key.ends_with(".diameter");
    if (key.starts_with("species.") && is_trait) keys += (keys.empty() ? "" : " ") + key;
  }
  value = keys;
}

Snapshot with_notice_of_new_species(Snapshot imported, const Import& from) {
  const TableData& table = imported.table("particles");
  const std::vector<std::string> known = from.scene.entries("species");
  std::vector<std::string> adopted = table.column("species").labels;
  std::erase_if(adopted,
                [&](const std::string& name) { return std::ranges::binary_search(known, name); });
  if (adopted.empty()) return imported;
  from.notices.push_back(
      fmt::format("the scene has no species {}: adopted with mass 1, diameter 1 and no charge, "
                  "except where the file gives its own",
                  listed(adopted)));
  return imported;
}

template <auto kParse>
Snapshot read_particles(const Import& from) {
  return with_notice_of_new_species(
      kParse(read_text(from.path), from.path.string(), from.scene, from.notices), from);
}

template <auto kWrite>
void write_particles(const Path& path, const Snapshot& snapshot, const ExportOptions& /*options*/) {
  Replacement file(path);
  kWrite(snapshot, [&](std::string_view text) { file.write(text); });
  file.commit();
}

Snapshot particles_of_run(Snapshot run, const Import& from) {
  note_other_units(to_text(run.scene.settings.at("units").value), from.path, from.scene,
                   from.notices);
  return with_notice_of_new_species(import_particles(run, from.scene), from);
}

const RegisterFormats kParticleFormats(
    "particles",
    {{{"XYZ holds particles", is_xyz, read_particles<parse_xyz>, write_particles<write_xyz>},
      {"LAMMPS data holds particles", is_lammps_data, read_particles<parse_lammps_data>,
       write_particles<write_lammps_data>},
      {"GSD holds particles", [](const Path& path) { return extension_of(path) == ".gsd"; },
       nullptr,
       [](const Path& path, const Snapshot& snapshot, const ExportOptions&) {
         write_gsd(path, snapshot);
       }}},
     particles_of_run,
     note_overrides});

}  // namespace
}  // namespace biotope
