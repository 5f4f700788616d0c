#include "host/io/particles/from_run.hpp"

#include <algorithm>

#include "sim/engine/text.hpp"
#include "sim/particles/checks.hpp"
#include "sim/particles/rows.hpp"
#include "sim/particles/structure.hpp"

namespace biotope {
namespace {

using namespace particles;

bool is_taken(const std::string& key, const Scene& scene) {
  const auto parts = split(key, '.');
  if (parts.size() == 1) {
    return key == "dimensions" ||
           std::ranges::count(kSideKeys, key) + std::ranges::count(kBoundaryKeys, key) > 0;
  }
  if (parts[0] != "species" && parts[0] != "bond" && parts[0] != "angle") return false;
  if (parts[2] == "valence") return !scene.settings.contains(key);
  return !std::ranges::binary_search(scene.entries(std::string(parts[0])), parts[1]);
}

template <class Type, class Group>
void add_groups(const char* name, const std::vector<Type>& types, const std::vector<Group>& groups,
                Snapshot& imported) {
  if (groups.empty()) return;
  TableData& table = imported.add(name, static_cast<Index>(groups.size()));
  ColumnData& codes = table.add<uint32_t>("type");
  for (const Type& type : types) codes.labels.push_back(type.name);
  ColumnData& atoms = table.add<Index>("atoms", static_cast<uint32_t>(Group{}.atoms().size()));
  for (Index row = 0; row < table.rows; ++row) {
    codes.plane<uint32_t>()[row] = groups[row].type;
    for (uint32_t k = 0; k < atoms.width; ++k) atoms.plane<Index>(k)[row] = groups[row].atoms()[k];
  }
}

}  // namespace

Snapshot import_particles(const Snapshot& run, const Scene& scene) {
  const auto settings = read_settings<Settings>(run.scene);
  const TableData& stored = checked(run.table("particles"), settings);
  Snapshot imported;
  for (const auto& [key, setting] : run.scene.settings) {
    if (is_taken(key, scene)) imported.scene.settings[key] = setting;
  }
  imported.scene.settings["count"] = {int64_t{stored.rows}};
  TableData& table = imported.add("particles", stored.rows);
  const std::vector<Index> rows = stored.rows_by_id();
  for (const char* name :
       {"species", "position", "velocity", "image", "charge", "mass", "diameter"}) {
    ColumnShape shape = stored.column(name);
    if (shape.width > 1) shape.width = 3;
    copy_rows(stored.column(name), rows, table.add(shape));
  }
  if (settings.bond_slots() == 0) return imported;
  const Structure structure = structure_of(stored, settings);
  add_groups("bonds", settings.bonds, structure.bonds, imported);
  add_groups("angles", settings.angles, structure.angles, imported);
  return imported;
}

}  // namespace biotope
