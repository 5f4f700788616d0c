// What the device holds of the world.
#pragma once

#include "sim/machines/tables.hpp"

namespace biotope::machines {

/// A body plan says which kind of part is on each node: there are 3^9.
inline constexpr Index kPlans = 19683;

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

  template <class Backend>
  void run(Backend& backend, const Trials& these, Index rows, const Course& on,
           uint32_t steps) const {
    drive(backend, rows, Drive{these, settings.physics, on, settings.blind, steps});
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
  Buffer<Tally::Result> tally{device, 1};
  Buffer<uint32_t> plan_counts{device, kPlans};
};

}  // namespace biotope::machines
