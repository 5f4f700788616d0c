// Agents that are born and die within a fixed number of slots, and who descends from whom.
#pragma once

#include <string>
#include <vector>

#include "sim/core/atomics.hpp"
#include "sim/core/living.hpp"
#include "sim/core/table.hpp"

namespace biotope {

/// A slot's claim to have a child in this step. Lower claims come first, then lower slots.
inline constexpr uint32_t kNoClaim = ~0U;

/// The claim that puts the highest score first.
BIOTOPE_HD uint32_t claim_by(float score) {
  const uint32_t bits = bits_of(score);
  return lesser(bits >> 31 != 0 ? bits : ~bits & 0x7FFFFFFFU, kNoClaim - 1);
}

/// `Device::rank` counts the claims, and lists at least the `*most` first claimants.
struct Ranking {
  const uint32_t* claims;
  Index slots;
  const Index* most;
  Index* claimants;
  Index* ranked;    ///< Room for every slot.
  uint32_t* spare;  ///< The same.
};

/// Who arrives in this step: first the children, then the newcomers, who have no living claimant.
struct Intake {
  Index room;
  Index claimants;
  Index children;
  Index arrivals;
  Index candidates;  ///< The slots to search for a model: all if there are newcomers, or none.
  uint64_t model;    ///< The best claim so far, above its slot.
  uint64_t first_id;
};

/// Totals since step 0.
struct Census {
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
  Census census;
  Intake* intake;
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
    return nth < intake->children ? ranked[nth] : kNoIndex;
  }

  /// What `Population::choose_model` found, or kNoIndex if nobody is alive.
  [[nodiscard]] BIOTOPE_HD Index model() const { return static_cast<Index>(intake->model); }

  /// Gives the nth arrival its id and the nth lowest free slot, which it returns. Its parents are
  /// the slots of agents that were alive before this intake, or kNoIndex.
  BIOTOPE_HD Index enrol(Index nth, uint64_t step, Index parent, Index mate = kNoIndex) const {
    const Index slot = free_slots[nth];
    const uint64_t own = intake->first_id + uint64_t{nth} * id_step;
    id[slot] = own;
    parents[0][slot] = parent == kNoIndex ? kNoId<uint64_t> : id[parent];
    parents[1][slot] = mate == kNoIndex ? kNoId<uint64_t> : id[mate];
    founder[slot] = parent == kNoIndex ? own : founder[parent];
    generation[slot] = greater(parent == kNoIndex ? 0 : generation[parent] + 1,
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

struct PlanIntake {
  PopulationView population;
  Newcomers wanted;

  BIOTOPE_HD void operator()(Index /*only*/) const {
    Intake& intake = *population.intake;
    const Census& census = population.census;
    intake.children = lesser(intake.claimants, intake.room);
    const Index left = intake.room - intake.children;
    const Index living = population.slots - left;
    const Index newcomers = lesser(greater(wanted.floor, living) - living + wanted.extra, left);
    intake.arrivals = intake.children + newcomers;
    intake.candidates = newcomers > 0 ? population.slots : 0;
    intake.model = ~uint64_t{0};
    intake.first_id = *census.next_id;
    *census.next_id += uint64_t{intake.arrivals} * population.id_step;
    *census.births += intake.children;
    *census.newcomers += newcomers;
    *census.refused += intake.claimants - intake.children;
  }
};

struct Nominate {
  PopulationView population;
  const float* score;

  BIOTOPE_HD void operator()(Index slot) const {
    uint64_t* best = &population.intake->model;
    const uint64_t key = uint64_t{claim_by(score[slot])} << 32 | slot;
    if (population.alive(slot) && key < atomic_load(best)) atomic_min(best, key);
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

struct CensusTotals {
  int64_t births;
  int64_t newcomers;
  int64_t refused;
  std::vector<int64_t> deaths;
};

class Population {
 public:
  /// What a slot takes, without the world's own columns.
  static constexpr size_t kBytes = 61;

  /// For set-up: adds the tables, with founders in the first slots. Returns the agents' table, for
  /// the world to add its columns to.
  static TableData& add_tables(Snapshot& snapshot, const PopulationShape& shape, Index founders);

  Population(Device& device, const Snapshot& snapshot, const PopulationShape& shape);

  [[nodiscard]] Table& table() { return table_; }
  [[nodiscard]] const Table& table() const { return table_; }
  [[nodiscard]] const PopulationView& view() const { return view_; }

  /// Decides who arrives, from the claims as they stand. The world must then enrol every arrival.
  template <class Backend>
  void plan_intake(Backend& backend, Newcomers newcomers = {}) {
    const Device::Stage stage(backend, "rank");
    list_free_slots(backend);
    rank(backend);
    backend.for_each("rank", 1, PlanIntake{view_, newcomers});
  }

  /// If the planned intake has newcomers, finds them a model: the highest score among the living.
  template <class Backend>
  void choose_model(Backend& backend, const float* score) const {
    backend.for_each_counted("rank", &intake_.data()->candidates, view_.slots,
                             Nominate{view_, score});
  }

  /// Between steps: how many slots are free.
  [[nodiscard]] Index room(Device& device);

  /// Between steps: lists the `most` first claimants in the view's `ranked`.
  void rank_first(Device& device, Index most);

  /// Before an intake between steps: the claims that stand are the last step's, and were answered.
  void withdraw_claims() { claims_.fill_bytes(0xFF); }

  /// Calls `rule(nth)` for each arrival.
  template <class Backend, class Rule>
  void for_each_arrival(Backend& backend, const Rule& rule) const {
    backend.for_each_counted("births", &intake_.data()->arrivals, view_.slots, rule);
  }

  [[nodiscard]] CensusTotals census() const;

  /// Appends the tables that `add_tables` made, and returns that of the agents.
  TableData& save(std::deque<TableData>& tables) const;

 private:
  void list_free_slots(Device& device);

  /// As many as the intake has room for.
  void rank(Device& device);

  Table table_;
  Table census_;
  Buffer<uint8_t> vacant_;
  Buffer<uint32_t> claims_;
  Buffer<Intake> intake_;
  Buffer<Index> free_slots_;
  Buffer<Index> ranked_;
  Buffer<uint32_t> spare_;
  PopulationView view_;
};

/// The stored table, after checking that it has the rows that the scene gives it and that its
/// numbers are finite.
const TableData& checked_table(const Snapshot& snapshot, std::string_view name, Index rows);

}  // namespace biotope
