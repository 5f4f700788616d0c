#include "sim/machines/settings.hpp"

#include <fmt/format.h>

#include "sim/machines/design_keys.hpp"

namespace biotope::machines {
namespace {

Physics declare_physics(Parameters& parameters) {
  Physics physics;
  parameters.bind(physics.dt, {.key = "dt",
                               .fallback = 0.05,
                               .min = 0.001,
                               .max = 0.1,
                               .unit = "s",
                               .help = "Time between decisions of the brain"});
  parameters.bind(physics.substeps, {.key = "substeps",
                                     .fallback = 4,
                                     .min = 1,
                                     .max = 64,
                                     .help = "Substeps of physics in a step"});
  constexpr float kLongestSubstep = 0.025F;
  if (physics.dt / static_cast<float>(physics.substeps) > kLongestSubstep) {
    parameters.refuse("substeps", fmt::format("is too few for dt = {}: a substep may last {} s",
                                              physics.dt, kLongestSubstep));
  }
  parameters.bind(physics.gravity, {.key = "gravity",
                                    .fallback = 9.81,
                                    .min = 0.1,
                                    .max = 30,
                                    .unit = "m/s^2",
                                    .help = "Downward acceleration",
                                    .live = true});
  parameters.bind(physics.friction, {.key = "friction",
                                     .fallback = 0.9,
                                     .min = 0,
                                     .max = 2,
                                     .help = "Coulomb coefficient of wheels and chassis",
                                     .live = true});
  parameters.bind(physics.torque, {.key = "torque",
                                   .fallback = 16,
                                   .min = 0,
                                   .max = 200,
                                   .unit = "N m",
                                   .help = "The most that a motor gives; at 0 wheels turn freely",
                                   .live = true});
  parameters.bind(physics.top_speed, {.key = "top_speed",
                                      .fallback = 12,
                                      .min = 0,
                                      .max = 40,
                                      .unit = "rad/s",
                                      .help = "The fastest that a motor turns",
                                      .live = true});
  return physics;
}

Breeding declare_breeding(Parameters& parameters, Index count) {
  Breeding breeding;
  parameters.bind(breeding.selection,
                  {.key = "selection",
                   .fallback = "tournament",
                   .choices = {"tournament", "best"},
                   .help = "Parents win tournaments, or the best is the parent of all",
                   .live = true});
  parameters.bind(breeding.elite, {.key = "elite",
                                   .fallback = int64_t{divide_up(count, 64U)},
                                   .min = 0,
                                   .max = static_cast<double>(count),
                                   .help = "With tournaments, how many of the best go on unchanged",
                                   .follows = "count",
                                   .live = true,
                                   .max_follows = "count"});
  parameters.bind(breeding.tournament, {.key = "tournament",
                                        .fallback = 4,
                                        .min = 1,
                                        .max = 64,
                                        .help = "Machines in each tournament",
                                        .live = true});
  return breeding;
}

void declare_course(Parameters& parameters, Settings& settings) {
  // Any nearer, and a machine could eat from both places while hardly moving.
  constexpr double kNearest = 1.5 * kReach;
  parameters.bind(settings.platform, {.key = "platform",
                                      .fallback = 18,
                                      .min = 6,
                                      .max = 200,
                                      .unit = "m",
                                      .help = "From cliff to cliff"});
  parameters.bind(settings.food_near, {.key = "food_near",
                                       .fallback = greater(double{settings.platform} / 6, kNearest),
                                       .min = kNearest,
                                       .max = 100,
                                       .unit = "m",
                                       .help = "The least distance of food from the middle",
                                       .follows = "platform"});
  parameters.bind(settings.food_far,
                  {.key = "food_far",
                   .fallback = greater<double>(double{settings.platform} / 3, settings.food_near),
                   .min = kNearest,
                   .max = 100,
                   .unit = "m",
                   .help = "The greatest distance of food from the middle",
                   .follows = "platform and food_near"});
  if (settings.food_far < settings.food_near) {
    parameters.refuse("food_far", fmt::format("is less than food_near = {}", settings.food_near));
  }
  if (settings.food_far > settings.platform / 2) {
    parameters.refuse(
        "food_far",
        fmt::format("is beyond the cliffs, which are {} m from the middle", settings.platform / 2));
  }
  parameters.bind(settings.hills, {.key = "hills",
                                   .fallback = 0,
                                   .min = 0,
                                   .max = 0.6,
                                   .unit = "m",
                                   .help = "The height of hills above the mean; 0 is flat"});
  parameters.bind(settings.course,
                  {.key = "course",
                   .fallback = 0,
                   .help = "The number of a course to keep to; 0 for a new one each generation"});
}

}  // namespace

Settings Settings::declare(Parameters& parameters) {
  Settings settings;
  parameters.bind(
      settings.count,
      {.key = "count", .fallback = 4096, .min = 1, .max = 1e8, .help = "Trials in a generation"});
  parameters.bind(settings.trial_steps, {.key = "trial_steps",
                                         .fallback = 800,
                                         .min = 1,
                                         .max = 100000,
                                         .unit = "steps",
                                         .help = "The time-out of a trial"});
  settings.physics = declare_physics(parameters);
  parameters.bind(settings.blind,
                  {.key = "blind", .fallback = false, .help = "Sensors see nothing", .live = true});
  settings.breeding = declare_breeding(parameters, settings.count);
  declare_course(parameters, settings);
  parameters.bind(settings.show,
                  {.key = "show",
                   .fallback = "overview",
                   .choices = {"overview", "ghosts", "grid", "champion"},
                   .help = "Draw all trials, close-ups of the best, both, or a champion's replay",
                   .live = true});
  parameters.bind(settings.champion,
                  {.key = "champion",
                   .fallback = 0,
                   .help = "The generation whose champion is replayed; 0 for the latest",
                   .live = true});
  settings.founder = declare_design(parameters);
  return settings;
}

uint32_t Settings::course_number(uint64_t seed, uint64_t generation) const {
  if (course != 0) return course;
  return 1 + Random(seed, generation, 0, Purpose::kMachineCourseNumber).below(999'999'999);
}

Course Settings::lay_out(uint32_t number) const {
  Random random(number, 0, 0, Purpose::kMachineCourse);
  const float first_side = random.below(2) == 0 ? -1 : 1;
  const float first = first_side * random.uniform(food_near, food_far);
  const float second = -first_side * random.uniform(food_near, food_far);

  const auto wave = [&](float share, float shortest, float longest) {
    const float halves = greater(rintf(2 * platform / random.uniform(shortest, longest)), 1.0F);
    const float sign = random.below(2) == 0 ? -1 : 1;
    return Course::Wave{sign * share * hills, halves / (2 * platform)};
  };
  Course laid{.edge = platform / 2, .waves = {wave(0.8F, 8, 14), wave(0.2F, 3.5F, 5)}};
  laid.left_height = laid.height(-laid.edge);
  laid.right_height = laid.height(laid.edge);
  laid.food[0] = {first, laid.height(first) + kFoodHeight};
  laid.food[1] = {second, laid.height(second) + kFoodHeight};
  return laid;
}

}  // namespace biotope::machines
