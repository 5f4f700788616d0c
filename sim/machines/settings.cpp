#include "sim/machines/settings.hpp"

#include <fmt/format.h>

#include "sim/machines/design_keys.hpp"
#include "sim/machines/streams.hpp"

namespace biotope::machines {
namespace {

Physics declare_physics(Parameters& parameters) {
  Physics physics;
  parameters.bind(physics.dt, "dt", 0.05, "Time between decisions of the brain",
                  {.min = 0.001, .max = 0.1, .unit = "s"});
  parameters.bind(physics.substeps, "substeps", 4, "Substeps of physics in a step",
                  {.min = 1, .max = 64});
  constexpr float kLongestSubstep = 0.025F;
  if (physics.dt / static_cast<float>(physics.substeps) > kLongestSubstep) {
    parameters.refuse("substeps", fmt::format("is too few for dt = {}: a substep may last {} s",
                                              physics.dt, kLongestSubstep));
  }
  parameters.bind(physics.gravity, "gravity", 9.81, "Downward acceleration",
                  {.min = 0.1, .max = 30, .unit = "m/s^2", .live = true});
  parameters.bind(physics.friction, "friction", 0.9, "Coulomb coefficient of wheels and chassis",
                  {.min = 0, .max = 2, .live = true});
  parameters.bind(physics.torque, "torque", 16,
                  "The most that a motor gives; at 0 wheels turn freely",
                  {.min = 0, .max = 200, .unit = "N m", .live = true});
  parameters.bind(physics.top_speed, "top_speed", 12, "The fastest that a motor turns",
                  {.min = 0, .max = 40, .unit = "rad/s", .live = true});
  return physics;
}

Breeding declare_breeding(Parameters& parameters, Index count) {
  Breeding breeding;
  parameters.bind(breeding.selection, "selection", "tournament",
                  "Parents win tournaments, or the best is the parent of all",
                  {.choices = {"tournament", "best"}, .live = true});
  parameters.bind(breeding.elite, "elite", int64_t{divide_up(count, 64U)},
                  "With tournaments, how many of the best go on unchanged",
                  {.min = 0,
                   .max = static_cast<double>(count),
                   .follows = "count",
                   .live = true,
                   .max_follows = "count"});
  parameters.bind(breeding.tournament, "tournament", 4, "Machines in each tournament",
                  {.min = 1, .max = 64, .live = true});
  return breeding;
}

void declare_course(Parameters& parameters, Settings& settings) {
  // Any nearer, and a machine could eat from both places while hardly moving.
  constexpr double kNearest = 1.5 * kReach;
  parameters.bind(settings.platform, "platform", 18, "From cliff to cliff",
                  {.min = 6, .max = 200, .unit = "m"});
  parameters.bind(settings.food_near, "food_near", max(double{settings.platform} / 6, kNearest),
                  "The least distance of food from the middle",
                  {.min = kNearest, .max = 100, .unit = "m", .follows = "platform"});
  parameters.bind(settings.food_far, "food_far",
                  max<double>(double{settings.platform} / 3, settings.food_near),
                  "The greatest distance of food from the middle",
                  {.min = kNearest, .max = 100, .unit = "m", .follows = "platform and food_near"});
  if (settings.food_far < settings.food_near) {
    parameters.refuse("food_far", fmt::format("is less than food_near = {}", settings.food_near));
  }
  if (settings.food_far > settings.platform / 2) {
    parameters.refuse(
        "food_far",
        fmt::format("is beyond the cliffs, which are {} m from the middle", settings.platform / 2));
  }
  parameters.bind(settings.hills, "hills", 0, "The height of hills above the mean; 0 is flat",
                  {.min = 0, .max = 0.6, .unit = "m"});
  parameters.bind(settings.course, "course", 0,
                  "The number of a course to keep to; 0 for a new one each generation");
}

void declare_race(Parameters& parameters, Settings& settings) {
  parameters.bind(settings.step_height, "step_height", 0,
                  "Jointed: the highest block of the course", {.min = 0, .max = 2, .unit = "m"});
  parameters.bind(settings.gap_width, "gap_width", 0, "Jointed: the widest gap between two blocks",
                  {.min = 0, .max = 1, .unit = "m"});
  parameters.bind(settings.map_share, "map_share", 0.5,
                  "Jointed: the share of parents that are drawn evenly from the map of body plans",
                  {.min = 0, .max = 1, .live = true});
  const bool jointed = settings.body == Body::kJointed;
  if (jointed && settings.hills > 0)
    parameters.refuse("hills", "are for wheeled bodies; use step_height");
  for (const auto& [key, value] :
       {std::pair{"step_height", settings.step_height}, {"gap_width", settings.gap_width}}) {
    if (!jointed && value > 0) parameters.refuse(key, "needs body = \"jointed\"");
  }
}

}  // namespace

Settings Settings::declare(Parameters& parameters) {
  Settings settings;
  parameters.bind(settings.body, "body", "wheeled",
                  "A chassis that chases food, or a torso with limbs that races",
                  {.choices = {"wheeled", "jointed"}});
  parameters.bind(settings.count, "count", 4096, "Trials in a generation", {.min = 1, .max = 1e8});
  parameters.bind(settings.trial_steps, "trial_steps", 800, "The time-out of a trial",
                  {.min = 1, .max = 100000, .unit = "steps"});
  settings.physics = declare_physics(parameters);
  parameters.bind(settings.blind, "blind", false, "Sensors see nothing", {.live = true});
  settings.breeding = declare_breeding(parameters, settings.count);
  declare_course(parameters, settings);
  declare_race(parameters, settings);
  parameters.bind(settings.show, "show", "overview",
                  "Draw all trials, close-ups of the best, both, or a champion's replay",
                  {.choices = {"overview", "ghosts", "grid", "champion"}, .live = true});
  parameters.bind(settings.champion, "champion", 0,
                  "The generation whose champion is replayed; 0 for the latest", {.live = true});
  settings.rewards = RewardWeights::declare(
      parameters,
      {{"reward.meal", 1,
        "An outside learner's reward for a meal or, with jointed bodies, for a metre"},
       {"reward.nearness", 0, "The same, for coming a platform's length nearer to food"}});
  settings.founder = declare_design(parameters);
  return settings;
}

uint32_t Settings::course_number(uint64_t seed, uint64_t generation) const {
  if (course != 0) return course;
  return 1 + Random(seed, generation, 0, kCourseNumberStream).below(999'999'999);
}

Course Settings::lay_out(uint32_t number) const {
  Random random(number, 0, 0, kCourseStream);
  const float first_side = random.below(2) == 0 ? -1 : 1;
  const float first = first_side * random.uniform(food_near, food_far);
  const float second = -first_side * random.uniform(food_near, food_far);

  const auto wave = [&](float share, float shortest, float longest) {
    const float halves = max(rintf(2 * platform / random.uniform(shortest, longest)), 1.0F);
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
