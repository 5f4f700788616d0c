#include "host/lib/phylogeny_tracker.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "biotope/error.hpp"

namespace biotope {
namespace {

constexpr uint64_t kNone = Pedigree::kNone;
constexpr const char* kCounter = "phylogeny_ids";

std::vector<const Table*> populations_of(World& world) {
  std::vector<const Table*> tables;
  for (const Rows& rows : world.shown_tables()) {
    const auto is_parents = [](const Table::Column& column) {
      return column.shape.name == "parents";
    };
    if (std::ranges::any_of(rows.table->columns(), is_parents)) tables.push_back(rows.table);
  }
  if (!tables.empty()) return tables;
  throw InputError(
      fmt::format("nothing is born in the {} world, so it has no phylogeny", world.scene().world));
}

std::vector<uint64_t> download(Device& device, const uint64_t* plane, Index rows) {
  std::vector<uint64_t> values(rows);
  device.download(values.data(), plane, rows * sizeof *plane);
  return values;
}

}  // namespace

PhylogenyTracker::PhylogenyTracker(World& world, const Snapshot* saved)
    : world_(world),
      descent_(dynamic_cast<Descent*>(&world)),
      populations_(descent_ == nullptr ? populations_of(world) : std::vector<const Table*>{}),
      pedigree_(saved == nullptr ? Pedigree(species_names())
                                 : Pedigree(saved->table(Pedigree::kTable))) {
  if (descent_ != nullptr) ids_.emplace_back(descent_->occupants().size(), kNone);
  for (const Table* table : populations_) ids_.emplace_back(table->capacity(), kNone);
  if (saved != nullptr) restore(*saved);
  compare({}, saved == nullptr);
}

std::vector<std::string> PhylogenyTracker::species_names() const {
  if (descent_ != nullptr) return descent_->species_names();
  std::vector<std::string> names;
  names.reserve(populations_.size());
  for (const Table* table : populations_) names.push_back(table->name());
  return names;
}

void PhylogenyTracker::restore(const Snapshot& saved) {
  for (const uint64_t next : saved.table(kCounter).column("next").plane<uint64_t>())
    next_id_ = next;
  for (const auto& [id, life] : pedigree_.lives()) {
    if (life.destruction != kNone) continue;
    const size_t list = descent_ != nullptr ? 0 : life.species;
    if (list >= ids_.size() || life.row >= ids_[list].size()) {
      throw InputError("the stored phylogeny does not fit the world");
    }
    ids_[list][life.row] = id;
  }
}

void PhylogenyTracker::save(Snapshot& snapshot) const {
  snapshot.tables.push_back(pedigree_.table());
  snapshot.add(kCounter, 1).add<uint64_t>("next", 1, Role::kOrder).plane<uint64_t>()[0] = next_id_;
}

uint64_t PhylogenyTracker::steps_allowed() const {
  return descent_ != nullptr ? descent_->steps_to_turnover() : 1;
}

void PhylogenyTracker::after_steps() {
  compare(descent_ != nullptr ? follow_transfers() : std::vector<uint64_t>{}, false);
}

void PhylogenyTracker::after_edit() { compare({}, false); }

void PhylogenyTracker::compare(std::vector<uint64_t> dead, bool founding) {
  if (descent_ != nullptr) compare_occupants(dead);
  for (size_t i = 0; i < populations_.size(); ++i) compare_ids(i, dead, founding);
  for (const uint64_t id : dead) pedigree_.end(id, world_.step());
}

void PhylogenyTracker::compare_ids(size_t population, std::vector<uint64_t>& dead, bool founding) {
  const Table& table = *populations_[population];
  const auto read = [&](const uint64_t* plane) {
    return download(world_.device(), plane, table.capacity());
  };
  const auto before = std::exchange(ids_[population], read(table.column<uint64_t>("id")));
  const std::vector<uint64_t>& now = ids_[population];
  if (now == before) return;
  const Planes<uint64_t> parents = table.planes<uint64_t>("parents", 2);
  const auto first = read(parents[0]);
  const auto second = read(parents[1]);
  for (Index row = 0; row < table.capacity(); ++row) {
    if (now[row] == before[row]) continue;
    if (before[row] != kNone) dead.push_back(before[row]);
    if (now[row] == kNone) continue;
    Pedigree::Life life{
        .origin = world_.step(), .row = row, .species = static_cast<uint8_t>(population)};
    if (!founding) life.parents = {first[row], second[row]};
    pedigree_.add(now[row], life);
  }
}

std::vector<uint64_t> PhylogenyTracker::follow_transfers() {
  const std::vector<Transfer> transfers = descent_->last_transfers();
  std::vector<uint64_t>& ids = ids_.front();
  std::vector<uint64_t> sources;
  sources.reserve(transfers.size());
  for (const Transfer& transfer : transfers) sources.push_back(ids[transfer.from]);
  for (const Transfer& transfer : transfers) {
    if (!transfer.is_birth) ids[transfer.from] = kNone;
  }
  std::vector<uint64_t> dead;
  for (size_t i = 0; i < transfers.size(); ++i) {
    const Index row = transfers[i].to;
    if (ids[row] != kNone) dead.push_back(ids[row]);
    ids[row] = transfers[i].is_birth
                   ? add_life(sources[i], row, pedigree_.lives().at(sources[i]).species)
                   : sources[i];
    pedigree_.move(ids[row], row);
  }
  return dead;
}

void PhylogenyTracker::compare_occupants(std::vector<uint64_t>& dead) {
  const std::vector<uint8_t> occupants = descent_->occupants();
  for (Index row = 0; row < occupants.size(); ++row) {
    uint64_t& id = ids_.front()[row];
    if (occupants[row] == 0 && id != kNone) dead.push_back(std::exchange(id, kNone));
    if (occupants[row] != 0 && id == kNone) id = add_life(kNone, row, occupants[row] - 1);
  }
}

uint64_t PhylogenyTracker::add_life(uint64_t parent, Index row, uint8_t species) {
  pedigree_.add(
      next_id_,
      {.parents = {parent, kNone}, .origin = world_.step(), .row = row, .species = species});
  return next_id_++;
}

}  // namespace biotope
