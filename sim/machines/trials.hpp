// A table of trials as rules see it, and the start and the step of one trial.
#pragma once

#include "sim/machines/brain.hpp"
#include "sim/machines/solver.hpp"

namespace biotope::machines {

/// Counts and flags that a step changes are floats, so that they fill the same lanes as the rest.
struct Trials {
  Genomes genomes;
  uint32_t* lineage;  ///< The founder's row.
  Planes<float> position;
  Planes<float> heading;
  Planes<float> velocity;
  float* spin;
  Planes<float> wheel_spin;
  Planes<float> wheel_turn;  ///< In turns. It is only drawn.
  Planes<float> support;
  Planes<float> grip;
  Planes<float> drive;
  float* meals;
  float* running;  ///< 1, or 0 after a fall.

  template <class F>
  [[nodiscard]] BIOTOPE_HD static Pair<F> pair(const Planes<float>& planes, Index row) {
    return {load<F>(planes[0] + row), load<F>(planes[1] + row)};
  }

  /// The food that a trial is after, from its centre of mass and in its chassis's frame.
  template <class F>
  [[nodiscard]] BIOTOPE_HD Pair<F> food_seen_from(Index row, const Course& course) const {
    const Pair<F> facing = pair<F>(heading, row);
    return (course.food_after(load<F>(meals + row)) - pair<F>(position, row))
        .turned({facing.x, -facing.y});
  }

  template <class F>
  BIOTOPE_HD void look(Index row, const Course& course, const Mass<F>& mass, bool blind,
                       F (&seen)[kNodes]) const {
    const Pair<F> food = food_seen_from<F>(row, course);
    BIOTOPE_UNROLL
    for (int node = 0; node < kNodes; ++node) {
      seen[node] = blind ? F(0.0F) : sense(genomes, row, node, mass, food);
    }
  }

  template <class F>
  BIOTOPE_HD void read(Index row, RigidState<F>& motion) const {
    motion.position = pair<F>(position, row);
    motion.heading = pair<F>(heading, row);
    motion.velocity = pair<F>(velocity, row);
    motion.spin = load<F>(spin + row);
    BIOTOPE_UNROLL
    for (int i = 0; i < kContacts; ++i) {
      motion.support[i] = load<F>(support[i] + row);
      motion.grip[i] = load<F>(grip[i] + row);
    }
    BIOTOPE_UNROLL
    for (int i = 0; i < kNodes; ++i) {
      motion.wheel_spin[i] = load<F>(wheel_spin[i] + row);
      motion.drive[i] = load<F>(drive[i] + row);
    }
  }

  template <class F>
  BIOTOPE_HD void write(Index row, const RigidState<F>& motion, const MaskOf<F>& mask) const {
    store(mask, motion.position.x, position[0] + row);
    store(mask, motion.position.y, position[1] + row);
    store(mask, motion.heading.x, heading[0] + row);
    store(mask, motion.heading.y, heading[1] + row);
    store(mask, motion.velocity.x, velocity[0] + row);
    store(mask, motion.velocity.y, velocity[1] + row);
    store(mask, motion.spin, spin + row);
    BIOTOPE_UNROLL
    for (int i = 0; i < kContacts; ++i) {
      store(mask, motion.support[i], support[i] + row);
      store(mask, motion.grip[i], grip[i] + row);
    }
    BIOTOPE_UNROLL
    for (int i = 0; i < kNodes; ++i) {
      store(mask, motion.wheel_spin[i], wheel_spin[i] + row);
      store(mask, motion.drive[i], drive[i] + row);
    }
  }

  /// Holds the machine level and still, just above the middle of the platform.
  BIOTOPE_HD void start(Index row, const Course& course) const {
    constexpr float kDrop = 0.05F;
    float middle = course.lowest();
    for (int node = 0; node < kNodes; ++node) {
      const Pair<float> place = node_place(node);
      const float radius = genomes.radius[node][row];
      const Clearance<float> clear = course.clearance(place, radius);
      middle = max(middle, (radius + kDrop - clear.distance) / clear.normal.y);
      wheel_turn[node][row] = 0;
    }
    RigidState<float> still{};
    still.position = mass_of<float>(genomes, row).centre + Pair<float>{0, middle};
    still.heading = {1, 0};
    write(row, still, true);
    meals[row] = 0;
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

  /// For the trial in `row`, and as many after it as F has lanes.
  template <class F>
  BIOTOPE_HD void run(Index row) const {
    BIOTOPE_KEEP_LOOP
    for (uint32_t taken = 0; taken < steps; ++taken) {
      const auto running = load<F>(trials.running + row) > 0.0F;
      if (!any(running)) return;
      step<F>(row, running);
    }
  }

 private:
  template <class F>
  BIOTOPE_HD void step(Index row, const MaskOf<F>& running) const {
    const Genomes& genomes = trials.genomes;
    const Mass<F> mass = mass_of<F>(genomes, row);
    F seen[kNodes];
    trials.look(row, course, mass, blind, seen);

    Solver<F> solver(physics, course, mass);
    RigidState<F>& motion = solver.motion();
    BIOTOPE_UNROLL
    for (int node = 0; node < kNodes; ++node) {
      const F radius = load<F>(genomes.radius[node] + row);
      solver.fit(node, radius, any(radius > 0.0F) ? command(genomes, row, node, seen) : F(0.0F));
    }
    trials.read(row, motion);
    solver.step();
#ifdef __CUDA_ARCH__
    // An optimisation barrier on the row, or every address that was read would stay in two
    // registers.
    asm volatile("" : "+r"(row));
#endif
    trials.write(row, motion, running);

    BIOTOPE_UNROLL
    for (int node = 0; node < kNodes; ++node) {
      float* const turn = trials.wheel_turn[node] + row;
      const F turned = mul_add(motion.wheel_spin[node], F(physics.dt / (2 * kPi)), load<F>(turn));
      store<F>(running, turned - round_nearest(turned), turn);
    }
    const F meals = load<F>(trials.meals + row);
    const Pair<F> to_food = course.food_after(meals) - motion.position;
    store<F>(running && to_food.dot(to_food) < kReach * kReach, meals + 1.0F, trials.meals + row);
    store<F>(running && motion.position.y < course.lowest() - kFallDepth, 0.0F,
             trials.running + row);
  }
};

/// Runs the rule on `count` trials: one a thread on a GPU, and one a lane on the CPU.
void drive(CpuBackend& backend, Index count, const Drive& rule);
void drive(CudaBackend& backend, Index count, const Drive& rule);

}  // namespace biotope::machines
