#include <fmt/format.h>

#include "sim/machines/settings.hpp"
#include "sim/machines/streams.hpp"
#include "sim/machines/tables.hpp"

namespace biotope::machines {
namespace {

constexpr double kBytesPerTrial = 1200;

/// Founders are random, unless the scene has a machine: then they are it and its mutants.
Snapshot set_up(const Scene& scene, SetUp& context) {
  auto settings = read_settings<Settings>(scene);
  context.require_room(kBytesPerTrial * settings.count, fmt::format("{} trials", settings.count));
  const uint32_t course_number = settings.course_number(scene.seed, 0);
  const Course course = settings.lay_out(course_number);

  Snapshot snapshot{scene};
  const Trials trials = trials_in(snapshot.tables.emplace_back(blank_trials(settings.count)));
  for (Index row = 0; row < settings.count; ++row) {
    Mutator mutator(trials.genomes, row, {scene.seed, 0, row, kFounderStream});
    if (settings.founder) {
      trials.genomes.copy(row, settings.founder->view(), 0);
      if (row > 0) mutator.mutate();
    } else {
      mutator.found();
    }
    trials.lineage[row] = row;
    trials.start(row, course);
  }
  snapshot.tables.push_back(blank_champions(0));
  snapshot.tables.push_back(course_table(course_number));
  return snapshot;
}

}  // namespace

constinit const WorldType kWorldType{"machines",
                                     "Random parts evolve into vehicles that chase food",
                                     declare_settings<Settings>, set_up};

}  // namespace biotope::machines
