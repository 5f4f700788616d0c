#include "sim/agents/population.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/agents/brains.hpp"
#include "sim/engine/table_checks.hpp"

namespace biotope {
namespace {

std::string census_name(const PopulationShape& shape) { return shape.name + "_census"; }

/// Padded, so that brains can be run a whole tile at a time.
std::vector<uint8_t> vacancies(const Snapshot& snapshot, const PopulationShape& shape) {
  const auto ids = snapshot.table(shape.name).column("id").plane<uint64_t>();
  const uint64_t next_id =
      snapshot.table(census_name(shape)).column("next_id").plane<uint64_t>()[0];
  check_range(snapshot.table(census_name(shape)),
              {"next_id", "births", "newcomers", "refused", "deaths"}, 0, kMostTally);
  std::vector<uint8_t> vacant(round_up(shape.slots, TiledWeights::kTile), 1);
  for (Index slot = 0; slot < shape.slots; ++slot) {
    if (ids[slot] == kNoId<uint64_t>) continue;
    if (ids[slot] >= next_id) {
      throw InputError(fmt::format("the stored table '{}' has the id {}, which was never given out",
                                   shape.name, ids[slot]));
    }
    vacant[slot] = 0;
  }
  return vacant;
}

}  // namespace

TableData& Population::add_tables(Snapshot& snapshot, const PopulationShape& shape,
                                  Index founders) {
  const auto id_of = [&](Index nth) { return shape.first_id + uint64_t{nth} * shape.id_step; };
  TableData& agents = snapshot.add(shape.name, shape.slots);
  const auto ids = agents.add<uint64_t>("id").plane<uint64_t>();
  for (Index slot = 0; slot < shape.slots; ++slot) {
    ids[slot] = slot < founders ? id_of(slot) : kNoId<uint64_t>;
  }
  std::ranges::fill(agents.add<uint64_t>("parents", 2).bytes, std::byte{0xFF});
  std::ranges::copy(ids, agents.add<uint64_t>("founder").plane<uint64_t>().begin());
  agents.add<uint32_t>("generation");
  agents.add<uint64_t>("birth_step");

  TableData& census = snapshot.add(census_name(shape), 1);
  census.add<uint64_t>("next_id").plane<uint64_t>()[0] = id_of(founders);
  for (const char* name : {"births", "newcomers", "refused"}) census.add<uint64_t>(name);
  census.add<uint64_t>("deaths", shape.causes);
  return agents;
}

Population::Population(Device& device, const Snapshot& snapshot, const PopulationShape& shape)
    : table_(device, checked_table(snapshot, shape.name, shape.slots)),
      census_(device, checked_table(snapshot, census_name(shape), 1)),
      vacant_(device, vacancies(snapshot, shape)),
      claims_(device, shape.slots),
      birth_plan_(device, 1),
      free_slots_(device, shape.slots),
      ranked_(device, shape.slots),
      spare_(device, shape.slots),
      view_{.slots = shape.slots,
            .id_step = shape.id_step,
            .id = table_.column<uint64_t>("id"),
            .parents = table_.planes<uint64_t>("parents", 2),
            .founder = table_.column<uint64_t>("founder"),
            .generation = table_.column<uint32_t>("generation"),
            .birth_step = table_.column<uint64_t>("birth_step"),
            .vacant = vacant_.data(),
            .claims = claims_.data(),
            .census = {census_.column<uint64_t>("next_id"), census_.column<uint64_t>("births"),
                       census_.column<uint64_t>("newcomers"), census_.column<uint64_t>("refused"),
                       census_.planes<uint64_t>("deaths", shape.causes)},
            .birth_plan = birth_plan_.data(),
            .free_slots = free_slots_.data(),
            .ranked = ranked_.data()} {
  withdraw_claims();
}

void Population::list_free_slots(Device& device) {
  device.select(view_.vacant, free_slots_.data(), &birth_plan_.data()->room, view_.slots);
}

Ranking Population::ranking() const {
  BirthPlan* birth_plan = birth_plan_.data();
  return {view_.claims,           view_.slots,    &birth_plan->room,
          &birth_plan->claimants, ranked_.data(), spare_.data()};
}

BirthPlanning Population::planning(Newcomers newcomers, const float* scores) const {
  BirthPlan* birth_plan = birth_plan_.data();
  return {{view_, newcomers},
          {view_.slots, view_.vacant, free_slots_.data(), &birth_plan->room},
          ranking(),
          each_counted("rank", &birth_plan->candidates, scores != nullptr ? view_.slots : 0,
                       FindBest{view_, scores})};
}

Index Population::room(Device& device) {
  list_free_slots(device);
  return birth_plan_.read().room;
}

void Population::add_metrics(Metrics& metrics, const std::string& prefix,
                             std::span<const char* const> causes) const {
  const TableData stored = census_.download();
  const auto total = [&](const char* name, uint32_t plane = 0) {
    return static_cast<int64_t>(stored.column(name).plane<uint64_t>(plane)[0]);
  };
  metrics.push_back({prefix + "births", total("births")});
  metrics.push_back({prefix + "newcomers", total("newcomers")});
  metrics.push_back({prefix + "births_refused", total("refused")});
  for (uint32_t cause = 0; cause < causes.size(); ++cause) {
    if (causes[cause] != nullptr)
      metrics.push_back({prefix + "deaths_" + causes[cause], total("deaths", cause)});
  }
}

TableData& Population::save(std::deque<TableData>& tables) const {
  TableData& agents = tables.emplace_back(table_.download());
  tables.push_back(census_.download());
  return agents;
}

}  // namespace biotope
