#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/particles/molecule_file.hpp"
#include "host/io/quoting.hpp"
#include "host/io/scene_file.hpp"
#include "sim/engine/text.hpp"
#include "sim/particles/rows.hpp"
#include "sim/particles/structure.hpp"

namespace biotope {
namespace {

using namespace particles;

/// The pairs in a list such as "O:H C:*" that name only these species.
std::string pairs_among(const std::string& list, const std::set<std::string>& tables) {
  std::vector<std::string_view> kept = words_of(list);
  std::erase_if(kept, [&](std::string_view pair) {
    return std::ranges::any_of(split(pair, ':'), [&](std::string_view name) {
      return name != "*" && !tables.contains(fmt::format("species.{}", name));
    });
  });
  return fmt::format("{}", fmt::join(kept, " "));
}

/// The scene's keys in these tables, and its contacts between these species.
std::string definitions(const Scene& scene, std::set<std::string> tables) {
  const auto text_of = [&](const std::string& key) {
    return to_text(scene.settings.at(key).value);
  };
  for (const std::string& name : scene.entries("species")) {
    const std::string angle = text_of("species." + name + ".angle");
    if (tables.contains("species." + name) && !angle.empty()) tables.insert("angle." + angle);
  }
  for (const std::string& name : scene.entries("contact")) {
    if (!pairs_among(text_of("contact." + name + ".between"), tables).empty())
      tables.insert("contact." + name);
  }
  SettingMap kept;
  for (const auto& [key, setting] : scene.settings) {
    const bool is_amount =
        key.ends_with(".count") || key.ends_with(".share") || key.ends_with(".inflow");
    if (is_amount || !tables.contains(key.substr(0, key.rfind('.')))) continue;
    const bool is_pairs = key.ends_with(".between") || key.ends_with(".joins");
    kept[key] = is_pairs ? Setting{pairs_among(text_of(key), tables)} : setting;
  }
  return format_toml(kept);
}

}  // namespace

std::string format_molecule(const Snapshot& world, uint64_t atom_id) {
  const auto settings = read_settings<Settings>(world.scene);
  const TableData& table = world.table("particles");
  const std::vector<Index> rows = table.rows_by_id();
  const auto ids = table.column("id").plane<uint32_t>();
  const auto found = std::ranges::find(rows, atom_id, [&](Index row) { return ids[row]; });
  if (found == rows.end()) throw InputError("that atom is gone");

  const std::vector<Vec3> positions = vectors_in(table.column("position"), rows);
  const Structure structure = structure_of(table, settings);
  const Whole whole = make_whole(structure, positions, settings.box);
  const Index first = whole.molecule[found - rows.begin()];
  const Vec3 sides(settings.box.length[0], settings.box.length[1], settings.box.length[2]);

  std::set<std::string> tables;
  const auto use = [&](const std::string& table_name, const std::string& name) {
    tables.insert(table_name + '.' + name);
    return quoted_text(name);
  };
  std::string text = "atoms = [\n";
  std::vector<Index> numbers(rows.size());  // From 1 in the molecule, and 0 outside it.
  for (Index atom = first, count = 0; atom < rows.size(); ++atom) {
    if (whole.molecule[atom] != first) continue;
    numbers[atom] = ++count;
    const Vec3 at = positions[atom] + Vec3(whole.images[atom]) * sides - positions[first];
    const Species& species =
        settings.species[table.column("species").plane<uint32_t>()[rows[atom]]];
    const auto own = std::ranges::lower_bound(structure.states, atom, {}, &AtomState::atom);
    const bool has_own_state = own != structure.states.end() && own->atom == atom;
    text += fmt::format("  {{ element = {}, at = [{:.4f}, {:.4f}, {:.4f}]{} }},\n",
                        use("species", species.name), at.x, at.y, at.z,
                        has_own_state ? fmt::format(", state = {}", own->state) : "");
  }
  text += "]\nbonds = [\n";
  for (const Bond& bond : structure.bonds) {
    if (numbers[bond.from] == 0) continue;
    text += fmt::format("  {{ atoms = [{}, {}], type = {} }},\n", numbers[bond.from],
                        numbers[bond.to], use("bond", settings.bonds[bond.type].name));
  }
  text += "]\nangles = [\n";
  for (const Angle& angle : structure.angles) {
    if (numbers[angle.corner] == 0) continue;
    text += fmt::format("  {{ atoms = [{}, {}, {}], type = {} }},\n", numbers[angle.from],
                        numbers[angle.corner], numbers[angle.to],
                        use("angle", settings.angles[angle.type].name));
  }
  return text + "]\n" + definitions(world.scene, std::move(tables));
}

}  // namespace biotope
