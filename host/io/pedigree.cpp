#include "host/io/pedigree.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "host/io/printer.hpp"
#include "host/io/quoting.hpp"

namespace biotope {
namespace {

[[noreturn]] void refuse(uint64_t id) {
  throw InputError(fmt::format("the stored phylogeny does not fit together at the id {}", id));
}

/// Calls `visit(id, life)` for each row.
template <class Visit>
void for_each_life(const TableData& table, const Visit& visit) {
  const ColumnData& parents = table.column("parents");
  parents.expect(Type::kU64, 2);
  const auto first = parents.plane<uint64_t>(0);
  const auto second = parents.plane<uint64_t>(1);
  const auto ids = table.column("id").plane<uint64_t>();
  const auto origin = table.column("origin").plane<uint64_t>();
  const auto destruction = table.column("destruction").plane<uint64_t>();
  const auto rows = table.column("row").plane<uint32_t>();
  const auto species = table.column("species").plane<uint8_t>();
  for (Index i = 0; i < table.rows; ++i) {
    visit(ids[i],
          Pedigree::Life{{first[i], second[i]}, origin[i], destruction[i], rows[i], 0, species[i]});
  }
}

}  // namespace

Pedigree::Pedigree(const TableData& table) : species_names_(table.column("species").labels) {
  // Parents come first, since their ids are lower.
  for_each_life(table, [this](uint64_t id, const Life& life) { add(id, life); });
}

// Also in mid-run, since only a birth shows that a stored id or parent does not fit the world's.
void Pedigree::add(uint64_t id, const Life& life) {
  for (const uint64_t parent : life.parents) {
    if (parent == kNone) continue;
    const auto found = lives_.find(parent);
    if (found == lives_.end()) refuse(id);
    ++found->second.children;
  }
  if (id == kNone || life.species >= species_names_.size() || !lives_.emplace(id, life).second)
    refuse(id);
  const bool starts_clade = life.parents[0] == kNone || id * 0x9E3779B97F4A7C15 >> 61 == 0;
  lives_.at(id).clade = starts_clade ? id : lives_.at(life.parents[0]).clade;
}

TableData Pedigree::clades() const {
  constexpr int64_t kLeastShare = 50;
  struct Clade {
    int64_t own = 0;
    int64_t in_subclades = 0;
  };
  std::map<uint64_t, Clade, std::greater<>> found;
  std::vector<int64_t> living(species_names_.size());
  for (const auto& [id, life] : lives_) {
    if (life.destruction != kNone) continue;
    ++found[life.clade].own;
    ++living[life.species];
  }
  // Species, clade, parent and count. Each species has a clade -1 for the small ones with no
  // parent.
  std::vector<std::array<int64_t, 4>> rows;
  rows.reserve(living.size());
  for (size_t species = 0; species < living.size(); ++species)
    rows.push_back({static_cast<int64_t>(species), -1, -1, 0});
  // Children come before their parents, which are entered on the way.
  for (const auto& [id, clade] : found) {
    const Life& first = lives_.at(id);
    const uint64_t parent = first.parents[0] == kNone ? kNone : lives_.at(first.parents[0]).clade;
    const int64_t all = clade.own + clade.in_subclades;
    if (all * kLeastShare < living[first.species]) {
      (parent == kNone ? rows[first.species].back() : found[parent].own) += all;
      continue;
    }
    if (parent != kNone) found[parent].in_subclades += all;
    rows.push_back(
        {first.species, static_cast<int64_t>(id), static_cast<int64_t>(parent), clade.own});
  }
  std::ranges::sort(rows);
  TableData table{"clades", static_cast<Index>(rows.size())};
  std::ranges::transform(
      rows,
      table.add({"species", Type::kU8, 1, Role::kState, species_names_}).plane<uint8_t>().begin(),
      [](const auto& row) { return static_cast<uint8_t>(row[0]); });
  for (const char* name : {"clade", "parent", "count"}) {
    const size_t field = table.columns.size();
    std::ranges::transform(rows, table.add<int64_t>(name).plane<int64_t>().begin(),
                           [field](const auto& row) { return row[field]; });
  }
  return table;
}

void Pedigree::end(uint64_t id, uint64_t step) {
  Life& ended = lives_.at(id);
  ended.destruction = step;
  ended.row = 0;
  if (ended.children > 0) return;
  // A loop, since a line of descent can be too long for the stack.
  for (std::vector<uint64_t> extinct{id}; !extinct.empty();) {
    const auto parents = lives_.extract(extinct.back()).mapped().parents;
    extinct.pop_back();
    for (const uint64_t parent : parents) {
      if (parent == kNone) continue;
      Life& life = lives_.at(parent);
      if (--life.children == 0 && life.destruction != kNone) extinct.push_back(parent);
    }
  }
}

TableData Pedigree::table() const {
  TableData table{kTable, static_cast<Index>(lives_.size())};
  const auto ids = table.add<uint64_t>("id", 1, Role::kOrder).plane<uint64_t>();
  ColumnData& parents = table.add<uint64_t>("parents", 2, Role::kOrder);
  const auto origin = table.add<uint64_t>("origin", 1, Role::kOrder).plane<uint64_t>();
  const auto destruction = table.add<uint64_t>("destruction", 1, Role::kOrder).plane<uint64_t>();
  const auto rows = table.add<uint32_t>("row", 1, Role::kOrder).plane<uint32_t>();
  const auto species =
      table.add({"species", Type::kU8, 1, Role::kOrder, species_names_}).plane<uint8_t>();
  std::ranges::transform(lives_, ids.begin(), [](const auto& entry) { return entry.first; });
  std::ranges::sort(ids);
  for (Index i = 0; i < table.rows; ++i) {
    const Life& life = lives_.at(ids[i]);
    for (const uint32_t k : {0U, 1U}) parents.plane<uint64_t>(k)[i] = life.parents[k];
    origin[i] = life.origin;
    destruction[i] = life.destruction;
    rows[i] = life.row;
    species[i] = life.species;
  }
  return table;
}

void write_phylogeny(const Path& path, const TableData& table) {
  std::vector<std::string> names = table.column("species").labels;
  for (std::string& name : names) name = csv_field(name);
  Replacement file(path);
  Printer out([&](std::string_view text) { file.write(text); });
  out.print("id,ancestor_list,origin_time,destruction_time,species,row\n");
  for_each_life(table, [&](uint64_t id, const Pedigree::Life& life) {
    const auto [first, second] = life.parents;
    // The standard now prefers [] for a founder, which phylotrackpy cannot read.
    const std::string ancestors = first == Pedigree::kNone ? "[none]"
                                  : second == Pedigree::kNone
                                      ? fmt::format("[{}]", first)
                                      : fmt::format("\"[{},{}]\"", first, second);
    const bool alive = life.destruction == Pedigree::kNone;
    out.print("{},{},{},{},{},{}\n", id, ancestors, life.origin,
              alive ? "inf" : fmt::to_string(life.destruction), names.at(life.species),
              alive ? fmt::to_string(life.row) : "");
  });
  out.flush();
  file.commit();
}

}  // namespace biotope
