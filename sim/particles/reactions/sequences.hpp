// Strands on the host: their columns, their table of sequences and their descent.
#pragma once

#include "sim/agents/descent.hpp"
#include "sim/particles/settings.hpp"

namespace biotope::particles {

/// Adds the columns "parent" and "born_at". Each unbranched chain of backbone bonds is a founder,
/// which starts at its end of lower row. `topology` must link by row.
void add_founders(const Topology& topology, uint32_t backbone, TableData& particles);

/// Such as "e a b f", from codes that end at kNoAtom or with the span.
std::string sequence_of(std::span<const uint32_t> codes, const Settings& settings);

/// The table "sequences": the commonest among the strands.
TableData commonest_sequences(const TableData& particles, const Settings& settings);

/// For a phylogeny, in which a strand's row is the id of its first atom.
class StrandCensus {
 public:
  /// Throws an InputError if an id is no row of the table's capacity.
  StrandCensus(Device& device, const Table& particles, Index count);

  [[nodiscard]] std::vector<uint8_t> occupants() const;
  [[nodiscard]] std::vector<Transfer> births_at(uint64_t step) const;

 private:
  struct Strand {
    uint32_t id;
    uint32_t parent;
    uint32_t born_at;
  };

  Index capacity_;
  std::vector<Strand> strands_;  ///< By id.
};

}  // namespace biotope::particles
