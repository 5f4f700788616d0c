#include "sim/ecosystem/records.hpp"

#include "sim/agents/records.hpp"
#include "sim/ecosystem/brain.hpp"
#include "sim/ecosystem/cells.hpp"
#include "sim/ecosystem/decide.hpp"

namespace biotope::ecosystem {

TableData record_agents(TableData cells, const Settings& settings, uint64_t seed, uint64_t step) {
  const Cells columns(cells, settings);
  std::vector<Index> occupied;
  for (Index cell = 0; cell < cells.rows; ++cell) {
    if (columns.species[cell] != 0) occupied.push_back(cell);
  }
  TableData record{"agents", static_cast<Index>(occupied.size())};
  std::ranges::copy(occupied, record.add<uint32_t>("cell").plane<uint32_t>().begin());
  for (const ColumnData& column : cells.columns) {
    if (column.width == 1) add_plane(record, column.name, column, 0, occupied);
  }

  // The step's own rules, run on this copy.
  std::vector<uint8_t> choices(settings.has_brains() ? cells.rows : 0);
  Jar jar{};
  jar.grid = settings.grid;
  jar.rules = settings.rules;
  jar.seed = seed;
  jar.step = &step;
  jar.fertilizer = columns.fertilizer.data();
  jar.species = columns.species.data();
  jar.heading = columns.heading.data();
  jar.mass = columns.mass.data();
  for (uint32_t trait = 0; trait < kTraits; ++trait)
    jar.traits[trait] = columns.traits[trait].data();
  jar.brain = columns.brain;
  jar.choice = choices.empty() ? nullptr : choices.data();

  const auto add = [&](const std::string& name, std::vector<std::string> labels,
                       const auto& value_at) {
    ColumnData& column = record.add({name, Type::kU8, 1, Role::kState, std::move(labels)});
    std::ranges::transform(occupied, column.plane<uint8_t>().begin(),
                           [&](Index cell) { return static_cast<uint8_t>(value_at(cell)); });
  };
  std::vector<std::string> aims{"none"};
  for (uint32_t d = 0; d < kDirections; ++d) {
    const std::string way = as_column_name(aims.emplace_back(kCompass[d]));
    add("sense_" + way, cells.column("species").labels,
        [&](Index cell) { return Site(jar.grid, cell).beside(jar.species, d); });
    if (jar.choice == nullptr) continue;
    const auto outlook = [&](Index cell) {
      return Outlook(jar, {cell % jar.grid.width, cell / jar.grid.width}, jar.species[cell], d);
    };
    add("sense_threats_" + way, {}, [&](Index cell) { return outlook(cell).threats; });
    add("sense_prey_beyond_" + way, {}, [&](Index cell) { return outlook(cell).prey_beyond; });
    add("sense_own_kind_" + way, {}, [&](Index cell) { return outlook(cell).own_kind; });
  }
  const Think think{jar};
  std::vector<Intent<uint32_t>> intents(cells.rows);
  for (const Index cell : occupied) {
    if (jar.choice != nullptr) think(cell);
    const Site site(jar.grid, cell);
    intents[cell] = Decision<Site>(jar, site, jar.species[cell], draws_of_step(jar, cell))
                        .make(site.here(jar.fertilizer));
  }
  add("action", {"idle", "bite", "move", "hunt", "copy", "die"},
      [&](Index cell) { return intents[cell].action(); });
  add("action_toward", aims, [&](Index cell) { return intents[cell].aim(); });
  return record;
}

}  // namespace biotope::ecosystem
