#include <fmt/format.h>

#include "sim/machines/jointed/tables.hpp"
#include "sim/machines/settings.hpp"
#include "sim/machines/streams.hpp"
#include "sim/machines/tables.hpp"

namespace biotope::machines {
namespace {

constexpr double kBytesPerTrial = 1200;

/// Founders are random, unless the scene has a machine: then they are it and its mutants.
Snapshot set_up(const Scene& scene, SetUp& context) {
  auto settings = read_settings<Settings>(scene);
  const bool from_jointed = context.imported != nullptr && context.imported->find("map") != nullptr;
  if (settings.body == Body::kJointed ? settings.founder && !from_jointed : from_jointed) {
    context.notices.emplace_back("only the wheels of a machine carry over to another kind of body");
  }
  if (settings.body == Body::kJointed) return jointed::set_up(scene, settings, context);
  if (from_jointed) settings.founder = jointed::wheeled_champion(*context.imported);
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

constinit const WorldType kWorldType{
    .name = "machines",
    .summary = "Random parts evolve into vehicles that chase food, or race over obstacles",
    .declare = declare_settings<Settings>,
    .set_up = set_up,
    .records_agents = true};

}  // namespace biotope::machines
