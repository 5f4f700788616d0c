// Agents that are born and die within a fixed number of slots, and who descends from whom.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "biotope/metrics.hpp"
#include "sim/agents/plane.hpp"
#include "sim/engine/atomics.hpp"
#include "sim/engine/columns.hpp"
#include "sim/engine/passes.hpp"
#include "sim/engine/table_checks.hpp"
#include "sim/view/column_reader.hpp"

namespace biotope {

/// A slot's claim to have a child in this step. Lower claims come first, then lower slots.
inline constexpr uint32_t kNoClaim = ~0U;

/// The claim that puts the highest score first.
BIOTOPE_HD uint32_t claim_by(float score) {
  const uint32_t bits = bits_of(score);
  return min(bits >> 31 != 0 ? bits : ~bits & 0x7FFFFFFFU, kNoClaim - 1);
}

struct Ranking {
  const uint32_t* claims;
  Index slots;
  const Index* most;
  Index* claimants;
  Index* ranked;    ///< Room for every slot.
  uint32_t* spare;  ///< The same.
};

/// Counts the claims, and lists at least the `*most` first claimants.
void rank_claims(CpuBackend& backend, const Ranking& ranking);
void rank_claims(CudaBackend& backend, const Ranking& ranking);

/// Who arrives in this step: first the children, then the newcomers, who have no living claimant.
struct BirthPlan {
  Index room;
  Index claimants;
  Index children;
  Index arrivals;
  Index candidates;  ///< The slots to search for a model: all if there are newcomers, or none.
  uint64_t model;    ///< The best claim so far, above its slot.
  uint64_t first_id;
  uint32_t best_claim;  ///< Of an earlier step. A GPU bins the claims most finely around it.
};

/// Totals since step 0.
struct PopulationTotals {
  uint64_t* next_id;
  uint64_t* births;
  uint64_t* newcomers;
  uint64_t* refused;  ///< Claims that found no room.
  Planes<uint64_t> deaths;
};

struct PopulationView {
  Index slots;
  uint32_t id_step;
  uint64_t* id;
  Planes<uint64_t> parents;  ///< Two ids; kNoId for a parent that it does not have.
  uint64_t* founder;         ///< Where the line of first parents begins.
  uint32_t* generation;
  uint64_t* birth_step;
  uint8_t* vacant;
  uint32_t* claims;
  PopulationTotals census;
  BirthPlan* birth_plan;
  const Index* free_slots;
  const Index* ranked;

  [[nodiscard]] BIOTOPE_HD bool alive(Index slot) const { return vacant[slot] == 0; }

  /// At most one thread may end a life.
  template <class Cause>
  BIOTOPE_HD void kill(Index slot, Cause cause) const {
    id[slot] = kNoId<uint64_t>;
    vacant[slot] = 1;
    claims[slot] = kNoClaim;
    atomic_add(census.deaths[static_cast<size_t>(cause)], 1);
  }

  /// The slot whose claim the nth arrival answers, or kNoIndex for a newcomer.
  [[nodiscard]] BIOTOPE_HD Index claimant(Index nth) const {
    return nth < birth_plan->children ? ranked[nth] : kNoIndex;
  }

  /// The model for newcomers, or kNoIndex if nobody is alive.
  [[nodiscard]] BIOTOPE_HD Index model() const { return static_cast<Index>(birth_plan->model); }

  /// Gives the nth arrival its id and the nth lowest free slot, which it returns. Its parents are
  /// the slots of agents that were alive before this birth plan, or kNoIndex.
  BIOTOPE_HD Index spawn(Index nth, uint64_t step, Index parent, Index mate = kNoIndex) const {
    const Index slot = free_slots[nth];
    const uint64_t own = birth_plan->first_id + uint64_t{nth} * id_step;
    id[slot] = own;
    parents[0][slot] = parent == kNoIndex ? kNoId<uint64_t> : id[parent];
    parents[1][slot] = mate == kNoIndex ? kNoId<uint64_t> : id[mate];
    founder[slot] = parent == kNoIndex ? own : founder[parent];
    generation[slot] = max(parent == kNoIndex ? 0 : generation[parent] + 1,
                           mate == kNoIndex ? 0 : generation[mate] + 1);
    birth_step[slot] = step;
    vacant[slot] = 0;
    claims[slot] = kNoClaim;
    return slot;
  }
};

/// How many arrive besides the children: enough to reach `floor`, and then `extra` more.
struct Newcomers {
  Index floor = 0;
  Index extra = 0;
};

struct PlanBirths {
  PopulationView population;
  Newcomers wanted;

  BIOTOPE_HD void operator()(Index /*only*/) const {
    BirthPlan& birth_plan = *population.birth_plan;
    const PopulationTotals& census = population.census;
    birth_plan.children = min(birth_plan.claimants, birth_plan.room);
    const Index left = birth_plan.room - birth_plan.children;
    const Index living = population.slots - left;
    const Index newcomers = min(max(wanted.floor, living) - living + wanted.extra, left);
    birth_plan.arrivals = birth_plan.children + newcomers;
    birth_plan.candidates = newcomers > 0 ? population.slots : 0;
    birth_plan.model = ~uint64_t{0};
    birth_plan.first_id = *census.next_id;
    *census.next_id += uint64_t{birth_plan.arrivals} * population.id_step;
    *census.births += birth_plan.children;
    *census.newcomers += newcomers;
    *census.refused += birth_plan.claimants - birth_plan.children;
  }
};

struct FindBest {
  PopulationView population;
  const float* score;

  BIOTOPE_HD void operator()(Index slot) const {
    uint64_t* best = &population.birth_plan->model;
    const uint64_t key = uint64_t{claim_by(score[slot])} << 32 | slot;
    if (population.alive(slot) && key < atomic_load(best)) atomic_min(best, key);
  }
};

struct BirthPlanning {
  PlanBirths plan;
  Compaction free_slots;
  Ranking ranking;
  EachCounted<FindBest> find_model;
};

/// Defined in cuda/agents/births.cuh.
template <class Rule, class... Passes>
void plan_births_on_gpu(CudaBackend& backend, const BirthPlanning& planning,
                        const Each<Rule>& claiming, const Passes&... beside);

/// A rule for births sets up the nth arrival's body, and returns its `Inheritance`.
template <class Rule>
struct SpawnWithBrain : Rule {
  BIOTOPE_HD void operator()(Index nth) const {
    const auto inheritance = Rule::operator()(nth);
    inheritance.apply(this->brains, inheritance.random);
  }
};

template <class Rule>
struct IfChosen {
  const uint8_t* vacant;
  Pairs position;
  Disc disc;
  Index only;
  Rule rule;

  BIOTOPE_HD void operator()(Index slot) const {
    const bool chosen = only == kNoIndex ? disc.covers(position.at(slot)) : slot == only;
    if (chosen && vacant[slot] == 0) rule(slot);
  }
};

/// What set-up and the world must agree on.
struct PopulationShape {
  std::string name;  ///< Of its table. Its census is the table NAME_census.
  Index slots = 0;
  uint32_t causes = 1;  ///< Of death.

  /// Populations that share a world take turns at the ids, so that no id comes twice.
  uint32_t first_id = 0;
  uint32_t id_step = 1;
};

class Population {
 public:
  /// What a slot takes, without the world's own columns.
  static constexpr size_t kBytes = 69;

  /// For set-up: adds the tables, with founders in the first slots. Returns the agents' table, for
  /// the world to add its columns to.
  static TableData& add_tables(Snapshot& snapshot, const PopulationShape& shape, Index founders);

  Population(Device& device, const Snapshot& snapshot, const PopulationShape& shape);

  [[nodiscard]] Table& table() { return table_; }
  [[nodiscard]] const Table& table() const { return table_; }
  [[nodiscard]] const PopulationView& view() const { return view_; }

  /// Runs a pass in which each slot makes its own claim or dies, with independent ones beside it,
  /// and decides who arrives. Given scores, the newcomers' model is the highest among the living.
  /// The world must then spawn every arrival.
  template <class Backend, class Rule, class... Passes>
  void plan_births(Backend& backend, Newcomers newcomers, const float* scores,
                   const Each<Rule>& claiming, const Passes&... beside) {
    const BirthPlanning births = planning(newcomers, scores);
    if constexpr (!std::is_same_v<Backend, CudaBackend>) {
      run_fused(backend, claiming, beside...);
      const Device::ProfileScope stage(backend, "rank");
      list_free_slots(backend);
      rank_claims(backend, births.ranking);
      backend.for_each("rank", 1, births.plan);
      if (scores != nullptr) run_fused(backend, births.find_model);
    } else {
      plan_births_on_gpu(backend, births, claiming, beside...);
    }
  }

  /// The same, from the claims as they stand.
  template <class Backend>
  void plan_births(Backend& backend, Newcomers newcomers, const float* scores = nullptr) {
    plan_births(backend, newcomers, scores, each_in_turn("rank", view_.slots));
  }

  /// Between steps: how many slots are free.
  [[nodiscard]] Index room(Device& device);

  /// Between steps: lists the `most` first claimants in the view's `ranked`.
  template <class Backend>
  void rank_first(Backend& backend, Index most) {
    backend.upload(&birth_plan_.data()->room, &most, sizeof most);
    rank_claims(backend, ranking());
  }

  /// Before a birth plan between steps: the claims that stand are the last step's, and were
  /// answered.
  void withdraw_claims() { claims_.fill_bytes(0xFF); }

  /// Between steps: how many the last birth plan let in.
  [[nodiscard]] Index arrivals() const { return birth_plan_.read().arrivals; }

  /// For editors: calls `rule(slot)` for the agent in `only` or, if that is kNoIndex, for all in
  /// the disc.
  template <class Backend, class Rule>
  void for_each_chosen(Backend& backend, Pairs position, Disc disc, Index only,
                       const Rule& rule) const {
    backend.for_each("edit", view_.slots, IfChosen<Rule>{view_.vacant, position, disc, only, rule});
  }

  /// See `SpawnWithBrain`.
  template <class Backend, class Rule>
  void spawn_arrivals(Backend& backend, const Rule& rule) const {
    const Index* arrivals = &birth_plan_.data()->arrivals;
    if constexpr (Backend::kOnHost) {
      backend.for_each_counted("births", arrivals, view_.slots, SpawnWithBrain<Rule>{rule});
    } else {
      spawn_by_warps(backend, arrivals, view_.slots, rule);
    }
  }

  [[nodiscard]] Rows rows() const { return {&table_, view_.slots}; }

  /// Adds the births, the newcomers, the refused births and the deaths by each cause that has a
  /// name.
  void add_metrics(Metrics& metrics, const std::string& prefix,
                   std::span<const char* const> causes) const;

  void list(std::vector<LiveColumn>& columns) const {
    table_.list(view_.slots, columns);
    census_.list(1, columns);
  }

  /// Appends the tables that `add_tables` made, and returns that of the agents.
  TableData& save(std::deque<TableData>& tables) const;

 private:
  void list_free_slots(Device& device);

  /// As many as the birth plan has room for.
  [[nodiscard]] Ranking ranking() const;
  [[nodiscard]] BirthPlanning planning(Newcomers newcomers, const float* scores) const;

  Table table_;
  Table census_;
  Buffer<uint8_t> vacant_;
  Buffer<uint32_t> claims_;
  Buffer<BirthPlan> birth_plan_;
  Buffer<Index> free_slots_;
  Buffer<Index> ranked_;
  Buffer<uint32_t> spare_;
  PopulationView view_;
};

}  // namespace biotope
