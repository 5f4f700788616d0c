// The end of a generation: ranking, the record of its champion, and breeding.
#pragma once

#include "sim/engine/reduction.hpp"
#include "sim/machines/heredity.hpp"
#include "sim/machines/streams.hpp"
#include "sim/machines/trials.hpp"

namespace biotope::machines {

enum class Selection : uint8_t { kTournament, kBest };

struct Breeding {
  Selection selection = Selection::kTournament;
  Index elite = 0;
  uint32_t tournament = 1;

  /// The rank of a parent among so many.
  BIOTOPE_HD Index winner_among(Index count, Random& random) const {
    if (selection != Selection::kTournament) return 0;
    Index best = count - 1;
    for (uint32_t i = 0; i < tournament; ++i) best = min(best, random.below(count));
    return best;
  }
};

/// To the next meal, from 0 to 1. After a fall, nothing is near.
BIOTOPE_HD float nearness(const Trials& trials, const Course& course, Index row) {
  const float away = fabsf(course.food_after(trials.meals[row]).x - trials.position[0][row]);
  return trials.running[row] * max(1 - away / (2 * course.edge), 0.0F);
}

/// A key that sorts the best first: by meals, then by nearness to the next.
struct Score {
  static constexpr int kNearnessBits = 14;
  static constexpr int kBits = 32;

  Trials trials;
  Course course;
  uint32_t* keys;

  BIOTOPE_HD void operator()(Index row) const {
    constexpr auto kNearest = static_cast<float>((1 << kNearnessBits) - 1);
    keys[row] = ~(static_cast<uint32_t>(trials.meals[row]) << kNearnessBits |
                  static_cast<uint32_t>(nearness(trials, course, row) * kNearest));
  }
};

struct Tally {
  enum : uint8_t { kMeals, kFalls, kCount };
  using Result = Sums<uint64_t, kCount>;

  Trials trials;

  BIOTOPE_HD Result operator()(Index row) const {
    return {{static_cast<uint64_t>(trials.meals[row]), trials.running[row] > 0 ? 0U : 1U}};
  }
};

/// A row for each finished generation.
struct Champions {
  uint32_t* generation;
  uint32_t* course;
  uint32_t* meals;
  double* mean_meals;
  uint32_t* falls;
  uint32_t* lineage;
  Genomes genomes;
};

struct RecordChampion {
  Trials trials;
  Index count;
  const Index* order;
  const Tally::Result* tally;
  Champions champions;
  Index row;
  uint32_t course;

  BIOTOPE_HD void operator()(Index /*only*/) const {
    const Index winner = order[0];
    champions.genomes.copy(row, trials.genomes, winner);
    champions.lineage[row] = trials.lineage[winner];
    champions.generation[row] = row + 1;
    champions.course[row] = course;
    champions.meals[row] = static_cast<uint32_t>(trials.meals[winner]);
    champions.mean_meals[row] = static_cast<double>(tally->of[Tally::kMeals]) / count;
    champions.falls[row] = static_cast<uint32_t>(tally->of[Tally::kFalls]);
  }
};

/// Genomes that are set aside while their rows are filled with children.
struct Parents {
  Genomes genomes;
  uint32_t* lineage;
};

struct SetAside {
  Trials trials;
  Parents parents;

  BIOTOPE_HD void operator()(Index row) const {
    parents.genomes.copy(row, trials.genomes, row);
    parents.lineage[row] = trials.lineage[row];
  }
};

struct Breed {
  static constexpr Index kGrain = 256;

  Parents parents;
  Index count;
  const Index* order;
  Breeding breeding;
  uint64_t seed;
  uint64_t generation;
  Trials trials;
  Course course;

  BIOTOPE_HD void operator()(Index row) const {
    const Index parent = order[rank_of_parent(row)];
    trials.genomes.copy(row, parents.genomes, parent);
    trials.lineage[row] = parents.lineage[parent];
    if (!is_elite(row)) {
      Mutator(trials.genomes, row, {seed, generation, row, kMutationStream}).mutate();
    }
    trials.start(row, course);
  }

  [[nodiscard]] BIOTOPE_HD bool is_elite(Index row) const {
    return breeding.selection == Selection::kTournament && row < breeding.elite;
  }

  [[nodiscard]] BIOTOPE_HD Index rank_of_parent(Index row) const {
    Random random(seed, generation, row, kTournamentStream);
    return is_elite(row) ? row : breeding.winner_among(count, random);
  }
};

/// Starts a champion's trial again, in a table of one row.
struct Revive {
  Champions champions;
  Index row;
  Trials trials;
  Course course;

  BIOTOPE_HD void operator()(Index /*only*/) const {
    trials.genomes.copy(0, champions.genomes, row);
    trials.lineage[0] = champions.lineage[row];
    trials.start(0, course);
  }
};

}  // namespace biotope::machines
