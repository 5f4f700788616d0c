#include "sim/foragers/settings.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace biotope::foragers {
namespace {

constexpr double kMostRows = 1e9;
constexpr double kLarge = 1e6;

/// Along a side, so that all plots can be numbered in an int.
constexpr double kMostPlots = 1 << 15;

void declare_numbers(Parameters& parameters, const std::string& prefix, Traits& traits,
                     double least_capacity) {
  double headroom = 1;
  double floor_share = 0;
  parameters.bind(headroom, prefix + "headroom", 1.0, "Capacity as a multiple of the count",
                  {.min = 1, .max = 1000});
  parameters.bind(traits.capacity, prefix + "capacity",
                  std::max(std::round(traits.count * headroom), least_capacity),
                  "The most that can be alive at once",
                  {.min = least_capacity,
                   .max = kMostRows,
                   .follows = prefix + "count and " + prefix + "headroom"});
  if (traits.capacity < traits.count) {
    parameters.refuse(prefix + "capacity",
                      fmt::format("must be at least the count, {}", traits.count));
  }
  parameters.bind(floor_share, prefix + "floor_share", 0.01, "The floor as a share of the count",
                  {.min = 0, .max = 1});
  parameters.bind(
      traits.floor, prefix + "floor", std::ceil(traits.count * floor_share),
      "Below this population, at most the capacity, newcomers are mutated from the best survivor",
      {.min = 0,
       .max = static_cast<double>(traits.capacity),
       .follows = prefix + "count and " + prefix + "floor_share",
       .live = true,
       .max_follows = prefix + "capacity"});
}

void declare_body(Parameters& parameters, const std::string& prefix, Traits& traits) {
  parameters.bind(traits.body_size, prefix + "body_size", 0.6, "The side of a body's cube",
                  {.min = 0.01, .max = 100, .unit = "units", .live = true});
  parameters.bind(traits.acceleration, prefix + "acceleration", 1200.0,
                  "Along an axis, at an output of 1",
                  {.min = 0, .max = kLarge, .unit = "units/s^2", .live = true});
  parameters.bind(traits.speed_limit, prefix + "speed_limit", 12.0, "Along each axis",
                  {.min = 0, .max = 1e4, .unit = "units/s", .live = true});
  parameters.bind(traits.drag, prefix + "drag", 0.5,
                  "The share of velocity that is left after a step",
                  {.min = 0, .max = 1, .live = true});
  parameters.bind(traits.eat_radius, prefix + "eat_radius", 0.5, "How near a meal must be",
                  {.min = 0, .max = kLarge, .unit = "units", .live = true});
  parameters.bind(traits.digestion, prefix + "digestion", 0,
                  "How long after taking a meal it cannot take another",
                  {.min = 0, .max = kLarge, .unit = "steps", .live = true});
  parameters.bind(traits.hunger_rate, prefix + "hunger_rate", 20.0,
                  "How fast hunger rises toward 100; a meal zeroes it",
                  {.min = 0, .max = kLarge, .unit = "1/s", .live = true});
  parameters.bind(traits.starvation, prefix + "starvation", 40.0,
                  "Health lost at a hunger of 100, and in proportion below that",
                  {.min = 0, .max = kLarge, .unit = "1/s", .live = true});
}

void declare_mind(Parameters& parameters, const std::string& prefix, Traits& traits,
                  const Settings& settings) {
  parameters.bind(traits.meals_per_child, prefix + "meals_per_child", 4,
                  "How many meals earn a child",
                  {.min = 1, .max = kMostRows, .unit = "meals", .live = true});
  parameters.bind(traits.heredity, prefix + "heredity", true,
                  "If false, children get random brains", {.live = true});
  parameters.bind(traits.mutation, prefix + "mutation", 0.1,
                  "A child's weights are its parent's, plus or minus up to this",
                  {.min = 0, .max = 10, .live = true});
  parameters.bind(traits.newcomer_mutation, prefix + "newcomer_mutation", 0.05,
                  "The same, for a newcomer and the best survivor",
                  {.min = 0, .max = 10, .live = true});
  parameters.bind(traits.distance_scale, prefix + "distance_scale", 10.0,
                  "The distance to food at which that input is 1",
                  {.min = 1e-3, .max = kLarge, .unit = "units", .live = true});
  const Numbers hidden = BrainShape::declare_hidden(parameters, prefix + "hidden");
  uint32_t memory = 0;
  parameters.bind(memory, prefix + "memory", 0, "Outputs that come back as inputs a step later",
                  {.min = 0, .max = 16, .unit = "neurons"});
  if (memory > 0 && settings.reinforced()) {
    parameters.refuse(prefix + "memory", "must be 0 with learning = \"reinforce\"");
  }
  traits.brain = BrainShape::of(static_cast<uint32_t>(traits.layout.sense_names().size()), hidden,
                                static_cast<uint32_t>(traits.layout.action_names().size()), memory);
}

void declare_land(Parameters& parameters, Settings& settings) {
  Landscape& land = settings.land;
  const double count = settings.creatures.count;
  double density = 0;
  double food_each = 0;
  parameters.bind(density, "density", 0.05, "Creatures an area, at the start",
                  {.min = 1e-6, .max = 10, .unit = "1/units^2"});
  parameters.bind(land.width, "width", std::max(std::round(std::sqrt(count / density)), 10.0),
                  "The side of the square map",
                  {.min = 1, .max = 1e5, .unit = "units", .follows = "count and density"});
  parameters.bind(food_each, "food_per_creature", 4.0, "Food for each of the count",
                  {.min = 0, .max = kLarge});
  parameters.bind(settings.food, "food", std::round(count * food_each),
                  "Food cubes; one that is eaten reappears elsewhere",
                  {.min = 0, .max = kMostRows, .follows = "count and food_per_creature"});
  parameters.bind(land.frequency, "terrain_frequency", 0.02, "Of the Perlin noise",
                  {.min = 0, .max = 10, .unit = "1/units"});
  parameters.bind(land.amplitude, "terrain_amplitude", 10.0, "Of the Perlin noise",
                  {.min = 0, .max = 1000, .unit = "units"});
  parameters.bind(land.roughness, "terrain_roughness", 0.2,
                  "The relative amplitude of a second, finer octave", {.min = 0, .max = 1});
  parameters.bind(land.rocks, "rocks", 0.0, "The chance of a rock in each square of 8 rock sizes",
                  {.min = 0, .max = 1});
  parameters.bind(land.rock_size, "rock_size", 3.0, "The side of the largest rock",
                  {.min = 0.1, .max = 1000, .unit = "units"});
  parameters.bind(land.barrenness, "barrenness", 0.0,
                  "How much less food appears outside the oases; 0 for no oases",
                  {.min = 0, .max = 1, .live = true});
  parameters.bind(land.oasis_size, "oasis_size", 60.0, "From oasis to desert",
                  {.min = 0.1, .max = kLarge, .unit = "units", .live = true});
  parameters.bind(land.season_drift, "season_drift", 40.0,
                  "The radius of the circle round which the oases drift",
                  {.min = 0, .max = kLarge, .unit = "units", .live = true});
  parameters.bind(land.year, "year", 6000, "How long one such circle takes",
                  {.min = 1, .max = kMostRows, .unit = "steps", .live = true});
}

void declare_common(Parameters& parameters, Settings& settings) {
  MotionSettings& motion = settings.motion;
  parameters.bind(motion.dt, "dt", 0.016, "The length of a step",
                  {.min = 1e-6, .max = 1, .unit = "s"});
  parameters.bind(motion.gravity, "gravity", 30.0, "Downward",
                  {.min = 0, .max = 1e4, .unit = "units/s^2", .live = true});
  parameters.bind(motion.turn_rate, "turn_rate", 12.0, "How fast a body turns to face its motion",
                  {.min = 0, .max = kLarge, .unit = "1/s", .live = true});
  parameters.bind(motion.climb_cost, "climb_cost", 0.0, "Hunger a unit climbed",
                  {.min = 0, .max = kLarge, .unit = "1/units", .live = true});

  Breeding& breeding = settings.breeding;
  parameters.bind(breeding.placement, "birthplace", "beside",
                  "Whether a child appears beside its parent or anywhere",
                  {.choices = {"beside", "random"}, .live = true});
  parameters.bind(breeding.radius, "birth_radius", 2.0, "How far along each axis \"beside\" may be",
                  {.min = 0, .max = kLarge, .unit = "units", .live = true});
  parameters.bind(breeding.hunger, "birth_hunger", 50.0, "A newborn's hunger",
                  {.min = 0, .max = kFull, .live = true});
  parameters.bind(breeding.reproduction, "reproduction", "asexual",
                  "If sexual, a child crosses its parent with the nearest neighbour in sight",
                  {.choices = {"asexual", "sexual"}, .live = true});

  SocialSettings& social = settings.social;
  parameters.bind(social.sight, "sight", 8.0, "How far neighbours, mates and predators are seen",
                  {.min = 1e-3, .max = kLarge, .unit = "units", .live = true});
  parameters.bind(social.crowd_radius, "crowd_radius", 4.0,
                  "Within which neighbours count as a crowd",
                  {.min = 0, .max = 1000, .unit = "units", .live = true});
  parameters.bind(social.commons, "commons", false, "Creatures can signal, and give food away");
  parameters.bind(social.mute, "mute", false, "Signals are not heard: the control for commons",
                  {.live = true});
  parameters.bind(social.gift_reach, "gift_reach", 4.0,
                  "How near the neighbour in sight must be to be given food",
                  {.min = 0, .max = kLarge, .unit = "units", .live = true});

  LearningSettings& learning = settings.learning;
  parameters.bind(learning.method, "learning", "evolution",
                  "With reinforce, each learns in its own life and nothing is inherited",
                  {.choices = {"evolution", "reinforce"}});
  parameters.bind(learning.rate, "learning_rate", 0.05, "The step of the policy gradient",
                  {.min = 0, .max = 10, .live = true});
  parameters.bind(learning.exploration, "exploration", 1.0,
                  "The standard deviation of the Gaussian policy",
                  {.min = 0.01, .max = 10, .live = true});
  parameters.bind(learning.trace_decay, "trace_decay", 0.85,
                  "The share of an action's credit that is left a step later",
                  {.min = 0, .max = 0.9999, .live = true});
  parameters.bind(learning.baseline_rate, "baseline_rate", 0.5,
                  "How much of the way to the reward the baseline moves in a step",
                  {.min = 0, .max = 1, .live = true});
}

void declare_layout(Parameters& parameters, Settings& settings) {
  bool neighbours = false;
  parameters.bind(neighbours, "sense_neighbours", false,
                  "Whether the nearest neighbour and the crowd are sensed");
  bool slope = false;
  parameters.bind(slope, "sense_slope", false, "Whether the ground's slope is sensed");
  const auto wire = [&](bool predator, bool commons) {
    uint32_t next = BrainLayout::kFood + 3;
    const auto group = [&](bool present, uint32_t size) {
      return present ? std::exchange(next, next + size) : 0;
    };
    return BrainLayout{group(neighbours || commons, 3), group(neighbours, 1), group(predator, 3),
                       group(slope, 2), group(commons, 1)};
  };
  settings.creatures.layout = wire(settings.has_predators(), settings.social.commons);
  settings.predators.layout = wire(false, false);
}

void check_rocks(Parameters& parameters, const Settings& settings) {
  const Landscape& land = settings.land;
  if (land.rocks == 0) return;
  if (settings.creatures.body_size > 3 * land.rock_size) {
    parameters.refuse("rock_size", "must be at least a third of body_size");
  }
  if (settings.has_predators() && settings.predators.body_size > 3 * land.rock_size) {
    parameters.refuse("rock_size", "must be at least a third of predator.body_size");
  }
  if (const double least = land.width / (8 * kMostPlots); land.rock_size < least) {
    parameters.refuse("rock_size", fmt::format("must be over {:.3g} on a map so wide", least));
  }
}

}  // namespace

std::vector<std::string> BrainLayout::sense_names() const {
  std::vector<std::string> names{"health", "hunger", "food x", "food y", "food distance"};
  const auto add = [&](uint32_t first, std::initializer_list<std::string> group) {
    if (first != 0) names.insert(names.end(), group);
  };
  add(neighbour, {"neighbour x", "neighbour y", "neighbour distance"});
  add(crowding, {"crowding"});
  add(predator, {"predator x", "predator y", "predator distance"});
  add(slope, {"slope x", "slope y"});
  add(signal, {"signal heard"});
  return names;
}

std::vector<std::string> BrainLayout::action_names() const {
  if (signal == 0) return {"move x", "move y"};
  return {"move x", "move y", "signal", "give"};
}

Settings Settings::declare(Parameters& parameters) {
  Settings settings;
  parameters.bind(settings.creatures.count, "count", 2000, "Creatures at the start",
                  {.min = 0, .max = kMostRows});
  declare_numbers(parameters, "", settings.creatures, 1);
  declare_land(parameters, settings);
  declare_body(parameters, "", settings.creatures);
  declare_common(parameters, settings);

  double share = 0;
  parameters.bind(share, "predator.share", 0.0, "Predators for each creature, at the start",
                  {.min = 0, .max = 100});
  parameters.bind(settings.predators.count, "predator.count",
                  std::ceil(settings.creatures.count * share), "Predators at the start",
                  {.min = 0, .max = kMostRows, .follows = "count and predator.share"});
  declare_numbers(parameters, "predator.", settings.predators, 0);
  declare_body(parameters, "predator.", settings.predators);

  declare_layout(parameters, settings);
  declare_mind(parameters, "", settings.creatures, settings);
  declare_mind(parameters, "predator.", settings.predators, settings);
  check_rocks(parameters, settings);
  settings.rewards = RewardWeights::declare(
      parameters, {{"reward.meal", 1, "An outside learner's reward for finding a meal"},
                   {"reward.wellbeing", 0, "The same, for a second at full health and no hunger"}});
  return settings;
}

}  // namespace biotope::foragers
