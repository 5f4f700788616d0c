#include "sim/particles/rows.hpp"

#include <algorithm>
#include <numeric>

#include "sim/particles/formulas.hpp"
#include "sim/particles/rebuild_plan.hpp"
#include "sim/particles/structure.hpp"

namespace biotope::particles {
namespace {

template <class Named>
uint32_t code_among(const std::vector<Named>& now, const Named& before) {
  return static_cast<uint32_t>(std::ranges::find(now, before.name, &Named::name) - now.begin());
}

}  // namespace

void copy_rows(const ColumnData& from, std::span<const Index> rows, ColumnData& to) {
  with_type(from.type, [&]<class T>(T) {
    for (uint32_t plane = 0; plane < from.width; ++plane) {
      std::ranges::transform(rows, to.plane<T>(plane).begin(),
                             [values = from.plane<T>(plane)](Index row) { return values[row]; });
    }
  });
}

TableData blank_particles(const Settings& settings, Index count, uint32_t first_id) {
  const auto dimensions = static_cast<uint32_t>(settings.box.dimensions);
  TableData table{"particles", count};
  const auto ids = table.add<uint32_t>("id").plane<uint32_t>();
  std::iota(ids.begin(), ids.end(), first_id);
  auto& names = table.add<uint32_t>("species").labels;
  for (const Species& species : settings.species) names.push_back(species.name);
  for (const char* name : {"position", "velocity", "force"}) table.add<float>(name, dimensions);
  for (const char* name : {"charge", "mass", "diameter"}) table.add<float>(name);
  if (settings.has_applied_force) table.add<float>("applied_force", dimensions);
  table.add<float>("anchor", dimensions, Role::kOrder);
  table.add<int32_t>("image", dimensions, Role::kOrder);
  table.add<float>("origin", dimensions, Role::kOrder);
  return table;
}

void give_traits(const Settings& settings, TableData& table) {
  const auto codes = table.column("species").plane<uint32_t>();
  for (const auto& [name, trait] : kTraits) {
    std::ranges::transform(codes, table.column(name).plane<float>().begin(),
                           [&, of = trait](uint32_t code) { return settings.species[code].*of; });
  }
}

void put_atoms(const Settings& settings, const Atoms& atoms, TableData& table) {
  std::ranges::copy(atoms.species, table.column("species").plane<uint32_t>().begin());
  give_traits(settings, table);
  for (int axis = 0; axis < settings.box.dimensions; ++axis) {
    std::ranges::transform(atoms.positions, table.column("position").plane<float>(axis).begin(),
                           [&](Vec3 place) { return place[axis]; });
  }
  start_displacements(settings, atoms.structure, table);
}

void start_displacements(const Settings& settings, const Structure& structure, TableData& table) {
  std::vector<glm::ivec3> images;
  if (!structure.bonds.empty()) {
    images = make_whole(structure, vectors_in(table.column("position"), table.rows_by_id()),
                        settings.box)
                 .images;
  }
  for (int axis = 0; axis < settings.box.dimensions; ++axis) {
    const auto position = table.column("position").plane<float>(axis);
    const auto image = table.column("image").plane<int32_t>(axis);
    const auto origin = table.column("origin").plane<float>(axis);
    for (Index i = 0; i < table.rows; ++i) {
      if (!images.empty()) image[i] = images[i][axis];
      origin[i] = position[i] + static_cast<float>(image[i]) * settings.box.length[axis];
    }
  }
}

void add_image_counts(Snapshot& stored) {
  const TableData* found = stored.find("particles");
  if (found == nullptr || found->find("position") == nullptr || found->find("image") != nullptr ||
      found->find("origin") != nullptr) {
    return;
  }
  TableData& table = stored.table("particles");
  const ColumnData& position = table.column("position");
  table.add<int32_t>("image", position.width, Role::kOrder);
  table.add({"origin", position.type, position.width, Role::kOrder}).bytes = position.bytes;
}

std::vector<Vec3> vectors_in(const ColumnData& column, std::span<const Index> rows) {
  std::vector<Vec3> vectors(rows.size(), Vec3(0));
  for (int axis = 0; axis < static_cast<int>(column.width); ++axis) {
    const auto along = column.plane<float>(axis);
    for (size_t k = 0; k < rows.size(); ++k) vectors[k][axis] = along[rows[k]];
  }
  return vectors;
}

Snapshot carried_over(const Snapshot& world, Scene wider) {
  const auto before = read_settings<Settings>(world.scene);
  const auto now = read_settings<Settings>(wider);
  const TableData& old = world.table("particles");
  const std::vector<Index> rows = old.rows_by_id();
  Snapshot carried{std::move(wider), world.clock};
  TableData& table = carried.tables.emplace_back(blank_particles(now, old.rows));
  for (ColumnData& column : table.columns) copy_rows(old.column(column.name), rows, column);
  for (uint32_t& code : table.column("species").plane<uint32_t>()) {
    code = code_among(now.species, before.species[code]);
  }
  carried.tables.push_back(RebuildPlan{}.table());
  if (const TableData* ewald = world.find("ewald")) carried.tables.push_back(*ewald);
  if (now.bond_slots() == 0) return carried;

  const bool had_bonds = before.bond_slots() > 0;
  Structure structure = had_bonds ? structure_of(old, before) : Structure{};
  for (Bond& bond : structure.bonds) bond.type = code_among(now.bonds, before.bonds[bond.type]);
  for (Angle& angle : structure.angles)
    angle.type = code_among(now.angles, before.angles[angle.type]);
  add_structure(structure, now, table);
  if (had_bonds) copy_rows(old.column("formal_charge"), rows, table.column("formal_charge"));
  if (now.backbone) {
    for (const char* name : {"parent", "born_at"})
      copy_rows(old.column(name), rows, table.column(name));
  }
  carried.tables.push_back(had_bonds ? world.table("reactions") : ReactionTotals{}.table(false));
  return carried;
}

}  // namespace biotope::particles
