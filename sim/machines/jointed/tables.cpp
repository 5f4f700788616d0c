#include "sim/machines/jointed/tables.hpp"

#include <fmt/format.h>

#include "biotope/error.hpp"
#include "sim/engine/table_checks.hpp"
#include "sim/machines/tables.hpp"

namespace biotope::machines::jointed {
namespace {

constexpr double kBytesPerJointedTrial = 2800;

/// Where each limb's first part would be on a wheeled machine's chassis.
struct Mount {
  int part;
  int node;
};
constexpr Mount kMounts[] = {{1, 2}, {3, 0}, {5, 5}, {7, 3}};

void check_genomes(TableData table) {
  check_range(table, {"radius", "half_length"}, 0, kMostHalfLength);
  check_range(table, {"rest"}, -0.5, 0.5);
  check_range(table, {"weights"}, -kMostWeight, kMostWeight);
  const auto genomes = view_of<Genomes>(table);
  for (Index row = 0; row < table.rows; ++row) {
    for (int part = 0; part < kParts; ++part) {
      const bool holds = part == 0 ? genomes.has(0, row) && genomes.is_segment(0, row)
                         : genomes.has(part, row) ? genomes.is_segment(parent_of(part), row)
                                                  : !genomes.is_segment(part, row);
      if (holds && (!genomes.has(part, row) || genomes.radius[part][row] >= kSegmentRadius))
        continue;
      throw InputError(
          fmt::format("part {} of the stored machine {} does not fit its body", part, row));
    }
  }
}

/// A torso with the lower corners' and the ends' wheels, which turn as if they saw no food.
void mount_wheels(const Design& design, const Genomes& genomes, Index row) {
  genomes.radius[0][row] = kSegmentRadius;
  genomes.half_length[0][row] = kMostHalfLength;
  for (const auto [part, node] : kMounts) {
    genomes.radius[part][row] = min(design.radius[node], kLargestWheel);
    genomes.weights[first_weight_of(part)][row] = design.bias[node];
  }
}

}  // namespace

AgentGroup agent_group() {
  AgentGroup group{"machines", {"tilt", "upright", "rise ahead", "gap ahead"}, {}};
  for (int part = 0; part < kParts; ++part) group.senses.push_back(fmt::format("touch {}", part));
  for (int part = 1; part < kParts; ++part) {
    group.senses.push_back(fmt::format("angle {}", part));
    group.actions.push_back(fmt::format("motor {}", part));
  }
  return group;
}

Course lay_out(const Settings& settings, uint32_t number) {
  Random random(number, 0, 0, kCourseStream);
  Course course{settings.step_height, settings.gap_width};
  for (float& phase : course.phases) phase = random.uniform();
  return course;
}

Snapshot set_up(const Scene& scene, const Settings& settings, SetUp& context) {
  context.require_room(kBytesPerJointedTrial * settings.count,
                       fmt::format("{} trials", settings.count));
  TableData donors;
  if (context.imported != nullptr && context.imported->find("map") != nullptr) {
    donors = checked(*context.imported).table("trials");
  }
  Snapshot snapshot{scene};
  const auto trials =
      view_of<Trials>(snapshot.tables.emplace_back(blank<Trials>("trials", settings.count)));
  const Genomes given = donors.rows > 0 ? view_of<Genomes>(donors) : Genomes{};
  for (Index row = 0; row < settings.count; ++row) {
    Mutator mutator(trials.genomes, row, {scene.seed, 0, row, kFounderStream});
    if (donors.rows > 0) {
      trials.genomes.copy(row, given, row % donors.rows);
    } else if (settings.founder) {
      mount_wheels(*settings.founder, trials.genomes, row);
      if (row > 0) mutator.mutate();
    } else {
      mutator.found();
    }
    trials.genomes.lineage[row] = row;
    trials.start(row);
  }
  snapshot.tables.push_back(blank<Champions>("champions", 0));
  const auto map =
      view_of<EliteMap>(snapshot.tables.emplace_back(blank<EliteMap>("map", kBodyPlans)));
  std::fill_n(map.id, kBodyPlans, kNoId<uint32_t>);
  snapshot.tables.push_back(course_table(settings.course_number(scene.seed, 0)));
  return snapshot;
}

const Snapshot& checked(const Snapshot& snapshot) {
  const auto settings = read_settings<Settings>(snapshot.scene);
  const TableData& trials =
      checked_table(snapshot, "trials", checked_trials(snapshot, settings).rows);
  const TableData& champions =
      checked_table(snapshot, "champions", snapshot.table("champions").rows);
  check_columns(trials, blank<Trials>("trials", 0));
  check_columns(champions, blank<Champions>("champions", 0));
  check_columns(checked_table(snapshot, "map", kBodyPlans), blank<EliteMap>("map", 0));
  check_genomes(trials);
  check_genomes(champions);
  check_range(trials, {"distance"}, 0, 1e9);
  check_range(trials, {"running"}, 0, 1);
  return snapshot;
}

Design wheeled_champion(const Snapshot& run) {
  TableData table = checked(run).table(run.table("champions").rows > 0 ? "champions" : "trials");
  const auto genomes = view_of<Genomes>(table);
  const Index row = table.rows - 1;
  Design design;
  for (const auto [first, node] : kMounts) {
    const int part = genomes.is_segment(first, row) ? first + 1 : first;
    if (!genomes.has(part, row) || genomes.is_segment(part, row)) continue;
    design.radius[node] = max(genomes.radius[part][row], kLeastRadius);
    design.bias[node] = genomes.weights[first_weight_of(part)][row];
  }
  return design;
}

}  // namespace biotope::machines::jointed
