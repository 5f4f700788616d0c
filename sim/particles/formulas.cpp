#include "sim/particles/formulas.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "biotope/error.hpp"

namespace biotope::particles {

ReactionTotals ReactionTotals::from(const TableData& table) {
  if (table.rows != 1) throw InputError("the stored table 'reactions' must have one row");
  const auto count = [&](const char* name) { return table.column(name).plane<uint64_t>()[0]; };
  ReactionTotals totals{table.column("released").plane<double>()[0], count("formed"),
                        count("broken")};
  if (table.find("by_rules") == nullptr) return totals;
  totals.by_rules = count("by_rules");
  totals.births = count("births");
  totals.true_copies = count("true_copies");
  return totals;
}

TableData ReactionTotals::table(bool with_rules) const {
  TableData table{"reactions", 1};
  const auto add = [&](const char* name, uint64_t count) {
    table.add<uint64_t>(name).plane<uint64_t>()[0] = count;
  };
  table.add<double>("released").plane<double>()[0] = released;
  add("formed", formed);
  add("broken", broken);
  if (!with_rules) return table;
  add("by_rules", by_rules);
  add("births", births);
  add("true_copies", true_copies);
  return table;
}

TableData table_of_commonest(const std::string& kind, const std::string& things,
                             std::vector<Tally> tallies) {
  constexpr size_t kMostRows = 100;
  std::ranges::stable_sort(tallies, std::greater{}, &Tally::count);
  TableData table{kind + 's', static_cast<Index>(std::min(tallies.size(), kMostRows))};
  ColumnData& names = table.add<uint32_t>(kind);
  const auto counts = table.add<uint32_t>(things).plane<uint32_t>();
  const auto sizes = table.add<uint32_t>("atoms").plane<uint32_t>();
  for (Index row = 0; row < table.rows; ++row) {
    names.plane<uint32_t>()[row] = row;
    names.labels.push_back(std::move(tallies[row].name));
    counts[row] = tallies[row].count;
    sizes[row] = tallies[row].atoms;
  }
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
  std::vector<Tally> tallies;
  tallies.reserve(molecules.size());
  for (const auto& [of_each, count] : molecules) {
    tallies.push_back({formula_of(of_each, species.labels), count,
                       std::accumulate(of_each.begin(), of_each.end(), 0U)});
  }
  return table_of_commonest("formula", "molecules", std::move(tallies));
}

}  // namespace biotope::particles
