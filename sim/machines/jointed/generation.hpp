// The end of a generation: ranking, the map of the best machine of each body plan (MAP-Elites:
// Mouret and Clune, 2015), the record of the champion, and breeding.
#pragma once

#include "sim/engine/atomics.hpp"
#include "sim/machines/generation.hpp"
#include "sim/machines/jointed/heredity.hpp"
#include "sim/machines/jointed/trials.hpp"

namespace biotope::machines::jointed {

/// A key that sorts the furthest first.
struct Score {
  const float* distance;
  uint32_t* keys;

  BIOTOPE_HD void operator()(Index row) const { keys[row] = ~bits_of(distance[row]); }
};

/// A bit for each part that is there.
struct KeyByParts {
  Genomes genomes;
  uint32_t* keys;

  BIOTOPE_HD void operator()(Index row) const {
    uint32_t key = 0;
    for (int part = 0; part < kParts; ++part) key |= (genomes.has(part, row) ? 1U : 0U) << part;
    keys[row] = key;
  }
};

struct FindElites {
  Genomes genomes;
  const Index* order;
  Index* best_ranks;  ///< By body plan. kNoIndex at first.

  BIOTOPE_HD void operator()(Index rank) const {
    atomic_min(best_ranks + genomes.plan(order[rank]), rank);
  }
};

/// A row for each body plan. Its id is the plan's number, which is also its elite's row in the
/// trials.
struct EliteMap {
  uint32_t* id;
  uint32_t* segments;
  uint32_t* wheels;
  float* distance;

  template <class Column>
  static EliteMap of(const Column& column) {
    return {column("id", 1, 0U)[0], column("segments", 1, 0U)[0], column("wheels", 1, 0U)[0],
            column("distance", 1, 0.0F)[0]};
  }
};

struct RecordElite {
  EliteMap map;
  const float* distance;
  const Index* order;
  const Index* best_ranks;

  BIOTOPE_HD void operator()(Index plan) const {
    const bool found = best_ranks[plan] != kNoIndex;
    map.id[plan] = found ? plan : kNoId<uint32_t>;
    map.segments[plan] = plan % kSegmentCounts;
    map.wheels[plan] = plan / kSegmentCounts;
    map.distance[plan] = found ? distance[order[best_ranks[plan]]] : 0;
  }
};

/// In whole numbers, so that every back end has the same sums.
struct Tally {
  enum : uint8_t { kMillimetres, kFalls, kBroken, kSegments, kWheels, kCount };
  using Result = Sums<uint64_t, kCount>;

  Trials trials;

  BIOTOPE_HD Result operator()(Index row) const {
    constexpr float kFar = 1e9F;
    const Index plan = trials.genomes.plan(row);
    const bool sound = fabsf(trials.position.x[0][row]) + fabsf(trials.position.y[0][row]) < kFar;
    return {{static_cast<uint64_t>(min(trials.distance[row], kFar) * 1000),
             trials.running[row] > 0 ? 0U : 1U, sound ? 0U : 1U, plan % kSegmentCounts,
             plan / kSegmentCounts}};
  }
};

/// A row for each finished generation.
struct Champions {
  uint32_t* generation;
  uint32_t* course;
  float* distance;
  float* mean_distance;
  uint32_t* falls;
  Genomes genomes;

  template <class Column>
  static Champions of(const Column& column) {
    return {column("generation", 1, 0U)[0], column("course", 1, 0U)[0],
            column("distance", 1, 0.0F)[0], column("mean_distance", 1, 0.0F)[0],
            column("falls", 1, 0U)[0],      Genomes::of(column)};
  }
};

struct RecordChampion {
  Trials trials;
  const Index* order;
  Champions champions;
  Index row;
  uint32_t course;
  float mean_distance;
  uint32_t falls;

  BIOTOPE_HD void operator()(Index /*only*/) const {
    champions.genomes.copy(row, trials.genomes, order[0]);
    champions.generation[row] = row + 1;
    champions.course[row] = course;
    champions.distance[row] = trials.distance[order[0]];
    champions.mean_distance[row] = mean_distance;
    champions.falls[row] = falls;
  }
};

struct CopyGenome {
  Genomes to;
  Genomes from;

  BIOTOPE_HD void operator()(Index row) const { to.copy(row, from, row); }
};

/// Who is the parent of each row. An elite goes on unchanged in the row of its plan's number.
struct Parentage {
  const Index* best_ranks;
  Index count;
  Breeding breeding;
  float map_share;
  uint64_t seed;
  uint64_t generation;

  /// A small population keeps half its rows for children.
  [[nodiscard]] BIOTOPE_HD bool is_elite(Index row) const {
    return row < min(kBodyPlans, count / 2) && best_ranks[row] != kNoIndex;
  }

  [[nodiscard]] BIOTOPE_HD Index rank_of_parent(Index row) const {
    if (is_elite(row)) return best_ranks[row];
    Random random(seed, generation, row, kTournamentStream);
    if (random.uniform() >= map_share) return breeding.winner_among(count, random);
    Index rank = kNoIndex;
    while (rank == kNoIndex) rank = best_ranks[random.below(kBodyPlans)];
    return rank;
  }
};

struct Breed {
  static constexpr Index kGrain = 256;

  Parentage parentage;
  Genomes parents;
  const Index* order;
  Trials trials;

  BIOTOPE_HD void operator()(Index row) const {
    trials.genomes.copy(row, parents, order[parentage.rank_of_parent(row)]);
    if (!parentage.is_elite(row)) {
      Mutator(trials.genomes, row, {parentage.seed, parentage.generation, row, kMutationStream})
          .mutate();
    }
    trials.start(row);
  }
};

}  // namespace biotope::machines::jointed
