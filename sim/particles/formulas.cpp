#include "sim/particles/formulas.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "biotope/error.hpp"

namespace biotope::particles {

ReactionTotals ReactionTotals::from(const TableData& table) {
  if (table.rows != 1) throw InputError("the stored table 'reactions' must have one row");
  return {table.column("released").plane<double>()[0], table.column("formed").plane<uint64_t>()[0],
          table.column("broken").plane<uint64_t>()[0]};
}

TableData ReactionTotals::table() const {
  TableData table{"reactions", 1};
  table.add<double>("released").plane<double>()[0] = released;
  table.add<uint64_t>("formed").plane<uint64_t>()[0] = formed;
  table.add<uint64_t>("broken").plane<uint64_t>()[0] = broken;
  return table;
}

std::string formula_of(std::span<const uint32_t> atoms, std::span<const std::string> species) {
  std::vector<std::string> parts;
  for (size_t code = 0; code < atoms.size(); ++code) {
    if (atoms[code] == 0) continue;
    parts.push_back(species[code] + (atoms[code] > 1 ? std::to_string(atoms[code]) : ""));
  }
  return fmt::format("{}", fmt::join(parts, " "));
}

TableData commonest_formulas(const TableData& particles) {
  constexpr size_t kMostFormulas = 100;
  const ColumnData& species = particles.column("species");
  const auto codes = species.plane<uint32_t>();
  const auto molecule = particles.column("molecule").plane<uint32_t>();
  std::vector<std::pair<uint32_t, uint32_t>> members(particles.rows);
  for (Index i = 0; i < particles.rows; ++i) members[i] = {molecule[i], codes[i]};
  std::ranges::sort(members);

  std::map<std::vector<uint32_t>, uint32_t> molecules;
  std::vector<uint32_t> atoms(species.labels.size());
  for (size_t k = 0; k < members.size(); ++k) {
    ++atoms.at(members[k].second);
    if (k + 1 < members.size() && members[k + 1].first == members[k].first) continue;
    ++molecules[atoms];
    std::ranges::fill(atoms, 0);
  }
  std::vector<std::pair<std::vector<uint32_t>, uint32_t>> ranked(molecules.begin(),
                                                                 molecules.end());
  std::ranges::stable_sort(ranked, std::greater{}, [](const auto& one) { return one.second; });

  TableData table{"formulas", static_cast<Index>(std::min(ranked.size(), kMostFormulas))};
  ColumnData& formulas = table.add<uint32_t>("formula");
  const auto counts = table.add<uint32_t>("molecules").plane<uint32_t>();
  const auto sizes = table.add<uint32_t>("atoms").plane<uint32_t>();
  for (Index row = 0; row < table.rows; ++row) {
    const auto& [of_each, count] = ranked[row];
    formulas.plane<uint32_t>()[row] = row;
    formulas.labels.push_back(formula_of(of_each, species.labels));
    counts[row] = count;
    sizes[row] = std::accumulate(of_each.begin(), of_each.end(), 0U);
  }
  return table;
}

}  // namespace biotope::particles
