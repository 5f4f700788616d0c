// What the device holds of the world.
#pragma once

#include <bit>

#include "sim/machines/launches.hpp"
#include "sim/machines/tables.hpp"

namespace biotope::machines {

/// A body plan says which kind of part is on each node: there are 3^9.
inline constexpr Index kPlans = 19683;

BIOTOPE_HD Index plan_of(const Genomes& genomes, Index row) {
  Index plan = 0;
  for (int node = 0; node < kNodes; ++node) {
    plan = 3 * plan + static_cast<Index>(genomes.part(node, row));
  }
  return plan;
}

/// Wheels are most of a step's work, so their places come first in the key.
struct KeyByPlan {
  static constexpr int kPlanBits = 2 * kNodes;

  Genomes genomes;
  uint32_t* keys;

  BIOTOPE_HD void operator()(Index row) const {
    uint32_t key = row / kMostRows << kPlanBits;
    for (int node = 0; node < kNodes; ++node) {
      const Part part = genomes.part(node, row);
      key |= (part == Part::kWheel ? 1U << kNodes : part == Part::kSensor ? 1U : 0U) << node;
    }
    keys[row] = key;
  }
};

struct State {
  static constexpr Index kFirstRoom = 64;

  State(Device& on, const Snapshot& start)
      : device(on),
        settings(read_settings<Settings>(start.scene)),
        course_number(course_number_in(start)),
        course(settings.lay_out(course_number)),
        table(device, checked_trials(start, settings)),
        trials(trials_in(table)),
        parents(device, blank_parents(0), settings.count),
        champions(device, start.table("champions"), start.table("champions").rows + kFirstRoom),
        finished(start.table("champions").rows) {
    champions_in(champions);
  }

  [[nodiscard]] Index count() const { return settings.count; }

  /// Lists the trials in `order`, the best first.
  template <class Backend>
  void rank(Backend& backend) {
    backend.for_each("rank", count(), Score{trials, course, keys.data()});
    backend.sort(keys.data(), sorted_keys.data(), order.data(), count(), Score::kBits);
  }

  /// Call whenever the bodies change. The lanes of a warp then skip the same missing parts.
  template <class Backend>
  void group_by_plan(Backend& backend) {
    if constexpr (!Backend::kOnHost) {
      backend.for_each("breed", count(), KeyByPlan{trials.genomes, keys.data()});
      backend.sort(keys.data(), sorted_keys.data(), by_plan.reserve(count()), count(),
                   KeyByPlan::kPlanBits + static_cast<int>(std::bit_width(count() / kMostRows)));
    }
  }

  template <class Backend>
  void run(Backend& backend, const Trials& these, Index rows, const Course& on,
           uint32_t steps) const {
    const Index* grouped = &these == &trials ? by_plan.data() : nullptr;
    drive(backend, rows, Drive{these, settings.physics, on, settings.blind, steps, grouped});
  }

  Device& device;
  Settings settings;
  uint32_t course_number;
  Course course;
  Table table;
  Trials trials;
  Table parents;
  Table champions;
  Index finished;  ///< Generations.
  Buffer<uint32_t> keys{device, count()};
  Buffer<uint32_t> sorted_keys{device, count()};
  Buffer<Index> order{device, count()};
  Buffer<Index> by_plan{device};
  Buffer<Tally::Result> tally{device, 1};
  Buffer<uint32_t> plan_counts{device, kPlans};
};

}  // namespace biotope::machines
