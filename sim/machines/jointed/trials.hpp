// A table of jointed machines' trials, and the start and the step of one.
#pragma once

#include "sim/machines/jointed/brain.hpp"

namespace biotope::machines::jointed {

/// A vector for each part.
struct PartVectors {
  Planes<float> x;
  Planes<float> y;

  [[nodiscard]] BIOTOPE_HD Pair<float> at(int part, Index row) const {
    return {x[part][row], y[part][row]};
  }
};

struct Trials {
  Genomes genomes;
  PartVectors position;
  PartVectors heading;
  PartVectors velocity;
  Planes<float> spin;
  PartVectors pull;
  Planes<float> drive;
  Planes<float> support;
  Planes<float> grip;
  Planes<float> hidden;
  float* distance;  ///< The furthest that the torso has been.
  float* running;   ///< 1, or 0 after a fall.

  template <class Column>
  static Trials of(const Column& column) {
    const auto wide = [&](const char* name, uint32_t width = kParts)
                          BIOTOPE_INLINED { return column(name, width, 0.0F); };
    return {Genomes::of(column),
            {wide("position_x"), wide("position_y")},
            {wide("heading_x"), wide("heading_y")},
            {wide("velocity_x"), wide("velocity_y")},
            wide("spin"),
            {wide("pull_x"), wide("pull_y")},
            wide("drive"),
            wide("support", kTouches),
            wide("grip", kTouches),
            wide("neurons", kHidden),
            wide("distance", 1)[0],
            wide("running", 1)[0]};
  }

  /// Calls `visit(value, where it is stored)` for all that a machine carries from step to step.
  template <class F, class Visit>
  BIOTOPE_HD void for_each_value(Index row, Linkage<F>& linkage, Brain<F>& brain,
                                 const Visit& visit) const {
    BIOTOPE_KEEP_LOOP
    for (int part = 0; part < kParts; ++part) {
      if (!linkage.has(part)) continue;
      const auto both = [&](Pair<F>& value, const PartVectors& column) BIOTOPE_INLINED {
        visit(value.x, column.x[part] + row);
        visit(value.y, column.y[part] + row);
      };
      both(linkage.parts[part].position, position);
      both(linkage.parts[part].heading, heading);
      both(linkage.parts[part].velocity, velocity);
      both(linkage.hinges[part].pull, pull);
      visit(linkage.parts[part].spin, spin[part] + row);
      visit(linkage.hinges[part].drive, drive[part] + row);
    }
    BIOTOPE_KEEP_LOOP
    for (int touch = 0; touch < kTouches; ++touch) {
      if (!linkage.has(part_touching(touch))) continue;
      visit(linkage.touches[touch].support, support[touch] + row);
      visit(linkage.touches[touch].grip, grip[touch] + row);
    }
    for (int k = 0; k < kHidden; ++k) visit(brain.hidden[k], hidden[k] + row);
  }

  template <class F>
  BIOTOPE_HD void read(Index row, Linkage<F>& linkage, Brain<F>& brain) const {
    BIOTOPE_KEEP_LOOP
    for (int part = 0; part < kParts; ++part) {
      RigidPart<F>& rigid = linkage.parts[part];
      rigid.radius = load<F>(genomes.radius[part] + row);
      rigid.half_length = load<F>(genomes.half_length[part] + row);
      const auto present = rigid.radius > 0.0F;
      if (!any(present)) continue;
      linkage.present |= 1U << part;
      rigid.per_mass = select(present, 1.0F / part_mass(rigid.radius, rigid.half_length), F(0.0F));
      rigid.per_inertia =
          select(present, 1.0F / part_inertia(rigid.radius, rigid.half_length), F(0.0F));
    }
    for_each_value(row, linkage, brain,
                   [](F& value, const float* stored) BIOTOPE_INLINED { value = load<F>(stored); });
  }

  /// Holds the machine still and at rest, just above the start.
  BIOTOPE_HD void start(Index row) const {
    constexpr float kDrop = 0.05F;
    const auto put = [row](const PartVectors& column, int part, Pair<float> value) {
      store(true, value.x, column.x[part] + row);
      store(true, value.y, column.y[part] + row);
    };
    float lowest = 0;
    for (int part = 0; part < kParts; ++part) {
      put(position, part, {0, 0});
      put(heading, part, {1, 0});
      put(velocity, part, {0, 0});
      put(pull, part, {0, 0});
      spin[part][row] = drive[part][row] = 0;
      const float half = genomes.half_length[part][row];
      if (part > 0 && genomes.has(part, row)) {
        const int parent = parent_of(part);
        const Pair<float> along = heading.at(parent, row);
        const float rest = genomes.rest[part][row];
        const Pair<float> own = along.turned({cosine(rest), sine(rest)});
        put(heading, part, own);
        put(position, part,
            position.at(parent, row) +
                along * (end_of_parent(part) * genomes.half_length[parent][row]) + own * half);
      }
      lowest = min(lowest,
                   position.y[part][row] + heading.y[part][row] * half - genomes.radius[part][row]);
    }
    for (int part = 0; part < kParts; ++part) {
      if (genomes.has(part, row)) position.y[part][row] += kDrop - lowest;
    }
    for (int touch = 0; touch < kTouches; ++touch) support[touch][row] = grip[touch][row] = 0;
    for (int k = 0; k < kHidden; ++k) hidden[k][row] = 0;
    distance[row] = 0;
    running[row] = 1;
  }
};

/// Takes `steps` steps of each trial. Trials never meet, so one launch can take many.
struct Drive {
  Trials trials;
  Physics physics;
  Course course;
  bool blind;
  uint32_t steps;
  const Index* grouped = nullptr;  ///< If given, the rows in the order in which a GPU takes them.
  Planes<float> commands{};        ///< If given, they take the place of the brains' own.

  /// For the trial in `row`, and as many after it as F has lanes.
  template <class F>
  BIOTOPE_HD void run(Index row) const {
    Linkage<F> linkage{};
    Brain<F> brain{};
    trials.read(row, linkage, brain);
    BIOTOPE_KEEP_LOOP
    for (uint32_t taken = 0; taken < steps; ++taken) {
      const auto running = load<F>(trials.running + row) > 0.0F;
      if (!any(running)) return;
      decide(row, linkage, brain);
      for (int hinge = 0; commands.data != nullptr && hinge < kHinges; ++hinge) {
        brain.commands[hinge] = load<F>(commands[hinge] + row);
      }
      brain.set_motors(linkage, trials.genomes, row, physics.top_speed);
      Solver<F>(physics, course, linkage).step();

      const Pair<F>& torso = linkage.parts[0].position;
      const auto falls = running && torso.y < -kPitDepth;
      store<F>(running, max(load<F>(trials.distance + row), torso.x), trials.distance + row);
      store<F>(falls, 0.0F, trials.running + row);
      if (taken + 1 < steps && !any(falls)) continue;
      trials.for_each_value(row, linkage, brain, [&](F& value, float* stored) BIOTOPE_INLINED {
        store<F>(running, value, stored);
      });
    }
  }

  template <class F>
  BIOTOPE_HD void decide(Index row, const Linkage<F>& linkage, Brain<F>& brain) const {
    if (!blind) brain.sense(linkage, trials.genomes, row, course);
    brain.think(trials.genomes, row);
  }
};

/// What `Drive` would sense and command in its next step.
struct SenseAndCommand {
  static constexpr Index kGrain = 256;

  Drive drive;
  Planes<float> senses;
  Planes<float> commands;

  BIOTOPE_HD void operator()(Index row) const {
    Linkage<float> linkage{};
    Brain<float> brain{};
    drive.trials.read(row, linkage, brain);
    drive.decide(row, linkage, brain);
    for (int k = 0; k < kSenses; ++k) senses[k][row] = brain.senses[k];
    for (int k = 0; k < kHinges; ++k) commands[k][row] = brain.commands[k];
  }
};

/// Runs the rule on `count` trials: one a thread on a GPU, and one a lane on the CPU.
void drive(CpuBackend& backend, Index count, const Drive& rule);
void drive(CudaBackend& backend, Index count, const Drive& rule);

}  // namespace biotope::machines::jointed
