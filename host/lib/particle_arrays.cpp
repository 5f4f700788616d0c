#include "host/lib/particle_arrays.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/limits.hpp"
#include "host/lib/arrays.hpp"
#include "sim/engine/text.hpp"
#include "sim/particles/settings.hpp"

namespace biotope {
namespace {

void add_species(const ParticleArrays& arrays, TableData& table) {
  ColumnData& column = table.add<uint32_t>("species");
  column.labels = arrays.species.empty() ? std::vector<std::string>{"X"} : arrays.species;
  for (const std::string& name : column.labels) check_name(name, "species");
  const auto given = arrays.columns.find("species");
  if (given == arrays.columns.end()) {
    if (column.labels.size() == 1) return;
    throw InputError("several species are named, so a column 'species' must say which is which");
  }
  check_array("species", given->second, Type::kU32, table.rows, 1);
  const auto codes = column.plane<uint32_t>();
  for (Index row = 0; row < table.rows; ++row) {
    codes[row] = value_at<uint32_t>(given->second, row);
    if (codes[row] < column.labels.size()) continue;
    throw InputError(fmt::format("species has {} in row {}, and only {} are named", codes[row], row,
                                 column.labels.size()));
  }
}

/// Vectors are stored with three planes, as a file's are.
void add_values(const std::string& name, const ArrayView& array, int64_t dimensions,
                TableData& table) {
  const std::vector<std::string> known{"position", "velocity", "applied_force",
                                       "charge",   "mass",     "diameter"};
  const auto found = std::ranges::find(known, name);
  if (found == known.end()) {
    throw InputError(fmt::format("particles have no column '{}' to start from{}", name,
                                 suggestion(name, known)));
  }
  const bool is_vector = found < known.begin() + 3;
  check_array(name, array, Type::kF32, table.rows, is_vector ? dimensions : 1);
  check_finite(name, array);
  ColumnData& column = table.add<float>(name, is_vector ? 3 : 1);
  for (uint32_t k = 0; k < array.width(); ++k) {
    const auto plane = column.plane<float>(k);
    for (Index row = 0; row < table.rows; ++row) plane[row] = value_at<float>(array, row, k);
  }
}

}  // namespace

Snapshot import_arrays(const ParticleArrays& arrays, const SettingMap& changes, Scene& scene) {
  if (scene.world != "particles")
    throw InputError(fmt::format("the {} world cannot start from particles", scene.world));
  if (changes.contains("from")) throw InputError("give either particles or a file in from");
  const auto position = arrays.columns.find("position");
  if (position == arrays.columns.end() || position->second.shape.size() != 2 ||
      position->second.width() < 2 || position->second.width() > 3) {
    throw InputError("position must have a row of 2 or 3 numbers for each particle");
  }
  const int64_t count = position->second.shape[0];
  const int64_t dimensions = position->second.width();
  if (count < 0 || static_cast<double>(count) > particles::kMostParticles)
    throw InputError(fmt::format("{} particles are more than a world can hold", count));

  Snapshot imported;
  TableData& table = imported.add("particles", static_cast<Index>(count));
  for (const auto& [name, array] : arrays.columns) {
    if (array.device != ArrayView::kHost)
      throw InputError(fmt::format("{} must be in host memory", name));
    if (name != "species") add_values(name, array, dimensions, table);
  }
  add_species(arrays, table);

  for (const std::string& name : table.column("species").labels)
    scene.settings.try_emplace("species." + name + ".charge", Setting{0.0});
  SettingMap decided{{"count", {count}}, {"dimensions", {dimensions}}};
  std::erase_if(decided, [&](const auto& entry) { return changes.contains(entry.first); });
  decided["from"] = {""};
  if (arrays.columns.contains("applied_force")) decided["applied_force"] = {true};
  for (const auto& [key, setting] : decided) scene.settings.insert_or_assign(key, setting);
  return imported;
}

}  // namespace biotope
