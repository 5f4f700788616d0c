#include "sim/particles/structure.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/particles/reactions/sequences.hpp"

namespace biotope::particles {
namespace {

/// The columns as rules see them. `link` is the caller's to fill, unless ids are rows.
Topology topology_of(TableData& particles, const Settings& settings) {
  const auto planes = [&](const char* name, uint32_t width) -> Planes<uint32_t> {
    particles.column(name).expect(Type::kU32, width);
    return {particles.column(name).plane<uint32_t>().data(), particles.rows};
  };
  Topology topology{.slots = settings.bond_slots()};
  topology.partner = planes("partner", topology.slots);
  topology.bond_type = planes("bond_type", topology.slots);
  if (settings.angle_planes() > 0) {
    topology.angle_types = planes("angle_types", settings.angle_planes());
  }
  return topology;
}

void add_states(const Structure& structure, const Settings& settings, TableData& particles) {
  ColumnData& column = particles.add<uint32_t>("state");
  for (uint32_t state = 0; state < settings.rule_book.states; ++state)
    column.labels.push_back(std::to_string(state));
  const auto states = column.plane<uint32_t>();
  std::ranges::transform(particles.column("species").plane<uint32_t>(), states.begin(),
                         [&](uint32_t code) { return settings.species[code].state; });
  for (const AtomState& one : structure.states) states[one.atom] = one.state;
}

std::vector<AtomState> states_of(const TableData& particles, std::span<const Index> rows,
                                 const Settings& settings) {
  const auto states = particles.column("state").plane<uint32_t>();
  const auto codes = particles.column("species").plane<uint32_t>();
  std::vector<AtomState> own;
  for (Index atom = 0; atom < rows.size(); ++atom) {
    const uint32_t state = states[rows[atom]];
    if (state != settings.species[codes[rows[atom]]].state) own.push_back({atom, state});
  }
  return own;
}

}  // namespace

void add_structure(const Structure& structure, const Settings& settings, TableData& particles) {
  particles.add<float>("formal_charge").bytes = particles.column("charge").bytes;
  particles.add<uint32_t>("molecule");
  std::ranges::fill(particles.add<uint32_t>("partner", settings.bond_slots()).bytes,
                    std::byte{0xFF});
  particles.add<uint32_t>("bond_type", settings.bond_slots());
  if (settings.angle_planes() > 0) particles.add<uint32_t>("angle_types", settings.angle_planes());

  Topology topology = topology_of(particles, settings);
  std::vector<Index> links(size_t{topology.slots} * particles.rows, kNoAtom);
  topology.link = {links.data(), particles.rows};
  const auto ids = particles.column("id").plane<uint32_t>();
  const auto codes = particles.column("species").plane<uint32_t>();
  for (const Bond& bond : structure.bonds) {
    for (const auto& [i, j] : {std::pair{bond.from, bond.to}, {bond.to, bond.from}}) {
      const Species& species = settings.species[codes[i]];
      if (topology.degree(i) >= species.element.valence) {
        throw InputError(fmt::format("atom {} has more bonds than species.{}.valence, which is {}",
                                     i + 1, species.name, species.element.valence));
      }
      topology.attach(i, j, ids[j], bond.type, bond.as_if_reacted ? species.element.angle : 0);
    }
  }
  for (const Angle& angle : structure.angles) {
    const uint32_t first = topology.slot_of(angle.corner, angle.from);
    const uint32_t second = topology.slot_of(angle.corner, angle.to);
    if (first == second || std::max(first, second) == topology.slots) {
      throw InputError(fmt::format("the angle of atoms {}, {} and {} does not lie along two bonds",
                                   angle.from + 1, angle.corner + 1, angle.to + 1));
    }
    topology.set_angle(angle.corner, first, second, angle.type + 1);
  }
  if (settings.has_rules()) add_states(structure, settings, particles);
  if (settings.backbone) add_founders(topology, *settings.backbone, particles);
}

// Nothing is written through the cast.
LinkedTopology::LinkedTopology(const TableData& particles, const Settings& settings)
    : topology_(topology_of(const_cast<TableData&>(particles), settings)),
      links_(size_t{topology_.slots} * particles.rows, kNoAtom) {
  topology_.link = Planes<Index>{links_.data(), particles.rows};
  const std::vector<Index> rows = particles.rows_by_id();
  const auto ids = particles.column("id").plane<uint32_t>();
  for (size_t k = 0; k < links_.size(); ++k) {
    const uint32_t id = topology_.partner.data[k];
    if (id == kNoAtom) continue;
    links_[k] = *std::ranges::lower_bound(rows, id, {}, [&](Index row) { return ids[row]; });
  }
}

Structure structure_of(const TableData& particles, const Settings& settings) {
  // Nothing is written through it.
  Topology topology = topology_of(const_cast<TableData&>(particles), settings);
  topology.link = topology.partner;
  const std::vector<Index> rows = particles.rows_by_id();
  const auto ids = particles.column("id").plane<uint32_t>();
  const auto require = [](bool holds) {
    if (!holds) throw InputError("the stored bonds and angles do not fit together");
  };
  require(rows.size() == particles.rows);

  Structure structure;
  for (Index atom = 0; atom < rows.size(); ++atom) {
    const Index row = rows[atom];
    require(atom == 0 || ids[rows[atom - 1]] != ids[row]);
    Index partners[kMostValence];
    for (uint32_t slot = 0; slot < topology.slots; ++slot) {
      const uint32_t id = partners[slot] = topology.partner[slot][row];
      const uint32_t type = topology.bond_type[slot][row];
      require(type < settings.bonds.size());
      if (id == kNoAtom) continue;
      const auto found = std::ranges::lower_bound(rows, id, {}, [&](Index k) { return ids[k]; });
      require(found != rows.end() && ids[*found] == id && *found != row);
      const uint32_t back = topology.slot_of(*found, ids[row]);
      require(back < topology.slots && topology.bond_type[back][*found] == type &&
              topology.slot_of(row, id) == slot);
      partners[slot] = static_cast<Index>(found - rows.begin());
      if (atom < partners[slot]) structure.bonds.push_back({atom, partners[slot], type});
    }
    for (uint32_t b = 1; topology.angle_types.data != nullptr && b < topology.slots; ++b) {
      for (uint32_t a = 0; a < b; ++a) {
        const uint32_t type = topology.angle(row, a, b);
        if (type == 0) continue;
        require(type <= settings.angles.size() && partners[a] != kNoAtom && partners[b] != kNoAtom);
        structure.angles.push_back({partners[a], atom, partners[b], type - 1});
      }
    }
  }
  if (settings.has_rules()) structure.states = states_of(particles, rows, settings);
  return structure;
}

Whole make_whole(const Structure& structure, std::span<const Vec3> positions, const Box& box) {
  std::vector<std::vector<Index>> partners(positions.size());
  for (const Bond& bond : structure.bonds) {
    partners[bond.from].push_back(bond.to);
    partners[bond.to].push_back(bond.from);
  }
  Whole whole{std::vector(positions.size(), kNoAtom), std::vector(positions.size(), glm::ivec3(0))};
  std::vector<Index> waiting;
  for (Index first = 0; first < positions.size(); ++first) {
    if (whole.molecule[first] != kNoAtom) continue;
    whole.molecule[first] = first;
    for (waiting.push_back(first); !waiting.empty();) {
      const Index atom = waiting.back();
      waiting.pop_back();
      for (const Index next : partners[atom]) {
        if (whole.molecule[next] != kNoAtom) continue;
        whole.molecule[next] = first;
        waiting.push_back(next);
        for (int axis = 0; axis < 3; ++axis) {
          if (!box.periodic(axis)) continue;
          const float periods = (positions[atom][axis] - positions[next][axis]) / box.length[axis];
          whole.images[next][axis] =
              whole.images[atom][axis] + static_cast<int>(std::lround(periods));
        }
      }
    }
  }
  return whole;
}

}  // namespace biotope::particles
