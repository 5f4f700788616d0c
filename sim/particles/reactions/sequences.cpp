#include "sim/particles/reactions/sequences.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/particles/formulas.hpp"
#include "sim/particles/reactions/strands.hpp"
#include "sim/particles/structure.hpp"

namespace biotope::particles {

void add_founders(const Topology& topology, uint32_t backbone, TableData& particles) {
  const auto ids = particles.column("id").plane<uint32_t>();
  const auto parents = particles.add<uint32_t>("parent").plane<uint32_t>();
  particles.add<uint32_t>("born_at");
  const auto backbone_bonds = [&](Index i) {
    uint32_t bonds = 0;
    for (uint32_t slot = 0; slot < topology.slots; ++slot) {
      if (topology.link[slot][i] != kNoAtom && topology.bond_type[slot][i] == backbone) ++bonds;
    }
    return bonds;
  };
  std::ranges::fill(parents, kNoAtom);
  for (Index i = 0; i < particles.rows; ++i) {
    if (backbone_bonds(i) != 1) continue;
    StrandWalk walk{topology, backbone, i};
    walk.step();
    while (backbone_bonds(walk.at) == 2) walk.step();
    if (backbone_bonds(walk.at) == 1 && i < walk.at) parents[i] = ids[i];
  }
}

std::string sequence_of(std::span<const uint32_t> codes, const Settings& settings) {
  std::vector<std::string_view> names;
  for (const uint32_t code : codes) {
    if (code == kNoAtom) break;
    names.emplace_back(settings.species[code].name);
  }
  return fmt::format("{}", fmt::join(names, " "));
}

TableData commonest_sequences(const TableData& particles, const Settings& settings) {
  const LinkedTopology linked(particles, settings);
  const auto parents = particles.column("parent").plane<uint32_t>();
  const auto species = particles.column("species").plane<uint32_t>();
  std::map<std::vector<uint32_t>, uint32_t> strands;
  for (Index i = 0; i < particles.rows; ++i) {
    if (parents[i] == kNoAtom) continue;
    std::vector<uint32_t> codes;
    StrandWalk walk{linked.topology(), settings.backbone.value_or(0), i};
    for (; codes.size() < kLongestSequence && !walk.has_ended(); walk.step())
      codes.push_back(species[walk.at]);
    ++strands[codes];
  }
  std::vector<Tally> tallies;
  tallies.reserve(strands.size());
  for (const auto& [codes, count] : strands)
    tallies.push_back({sequence_of(codes, settings), count, static_cast<uint32_t>(codes.size())});
  return table_of_commonest("sequence", "strands", std::move(tallies));
}

StrandCensus::StrandCensus(Device& device, const Table& particles, Index count)
    : capacity_(particles.capacity()) {
  const auto download = [&](const char* name) {
    std::vector<uint32_t> values(count);
    device.download(values.data(), particles.column<uint32_t>(name), count * sizeof(uint32_t));
    return values;
  };
  const auto ids = download("id");
  const auto parents = download("parent");
  const auto born_at = download("born_at");
  for (Index i = 0; i < count; ++i) {
    if (parents[i] == kNoAtom) continue;
    if (std::max(ids[i], parents[i]) >= capacity_) {
      throw InputError(fmt::format(
          "a phylogeny follows atoms whose ids are below capacity, which is {}; raise it",
          capacity_));
    }
    strands_.push_back({ids[i], parents[i], born_at[i]});
  }
  std::ranges::sort(strands_, {}, &Strand::id);
}

std::vector<uint8_t> StrandCensus::occupants() const {
  std::vector<uint8_t> occupants(capacity_);
  for (const Strand& strand : strands_) occupants[strand.id] = 1;
  return occupants;
}

std::vector<Transfer> StrandCensus::births_at(uint64_t step) const {
  std::vector<Transfer> births;
  for (const Strand& strand : strands_) {
    if (strand.born_at == static_cast<uint32_t>(step) && strand.parent != strand.id)
      births.push_back({strand.parent, strand.id, true});
  }
  return births;
}

}  // namespace biotope::particles
