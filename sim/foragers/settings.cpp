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
  parameters.bind(traits.food_sight, prefix + "food_sight", kLarge,
                  "How far a meal is seen; the most is beyond any map",
                  {.min = 1e-3, .max = kLarge, .unit = "units", .live = true});
  if (traits.food_sight >= kLarge) traits.food_sight = HUGE_VALF;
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
  parameters.bind(traits.by_lottery, prefix + "birth_lottery", false,
                  "Whether chance, and not reward, decides who breeds where room is short",
                  {.live = true});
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
  parameters.bind(settings.regrowth, "regrowth", 0, "How long it takes to reappear, on average",
                  {.min = 0, .max = kMostRows, .unit = "steps"});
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
  parameters.bind(
      land.patch_radius, "patch_radius", 0.0,
      "If above 0, the oases are still discs this large, one in each square of oasis_size",
      {.min = 0, .max = kLarge, .unit = "units", .live = true});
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
  parameters.bind(social.gift_cost, "gift_cost", 1.0, "What a gift takes from the finder's meal",
                  {.min = 0, .max = 1, .unit = "meals", .live = true});
  parameters.bind(social.gift_benefit, "gift_benefit", 1.0, "What it is worth to the neighbour",
                  {.min = 0, .max = 100, .unit = "meals", .live = true});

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

void declare_confusion(Parameters& parameters, Confusion& confusion) {
  parameters.bind(confusion.strength, "confusion", 0.0,
                  "An attack among n other prey succeeds once in 1 + n times this",
                  {.min = 0, .max = 1000, .live = true});
  parameters.bind(confusion.radius, "confusion_radius", 3.0, "How near to the victim those are",
                  {.min = 0, .max = 1000, .unit = "units", .live = true});
  parameters.bind(confusion.recovery, "predator.recovery", 10,
                  "How long after a failed attack it cannot make another",
                  {.min = 0, .max = kLarge, .unit = "steps", .live = true});
}

void declare_scent(Parameters& parameters, Settings& settings) {
  constexpr float kMostSide = 1 << 14;
  ScentSettings& scent = settings.scent;
  bool present = false;
  float cell = 0;
  parameters.bind(present, "scent", false,
                  "Creatures that have just eaten mark the ground, and all smell it");
  parameters.bind(cell, "scent_cell", 1.5, "The side of a square of the scent's grid",
                  {.min = 0.01, .max = kLarge, .unit = "units"});
  const float side = std::ceil(settings.land.width / cell);
  if (present && side > kMostSide) {
    parameters.refuse("scent_cell", fmt::format("must be over {:.3g} on a map so wide",
                                                settings.land.width / kMostSide));
  }
  scent.side = present ? static_cast<Index>(side) : 0;
  parameters.bind(scent.marks_below, "scent_hunger", 10.0,
                  "A creature marks while its hunger is below this",
                  {.min = 0, .max = kFull, .live = true});
  parameters.bind(scent.spread, "scent_spread", 0.02,
                  "The share that goes to each of four neighbouring squares in a step",
                  {.min = 0, .max = 0.2, .live = true});
  parameters.bind(scent.fade, "scent_fade", 0.003, "The share that is lost in a step",
                  {.min = 0, .max = 1, .live = true});
  parameters.bind(scent.smelt, "smell", true, "If false, scent is not sensed: its control",
                  {.live = true});
}

void declare_layout(Parameters& parameters, Settings& settings) {
  bool neighbours = false;
  parameters.bind(neighbours, "sense_neighbours", false,
                  "Whether the nearest neighbour and the crowd are sensed");
  bool slope = false;
  parameters.bind(slope, "sense_slope", false, "Whether the ground's slope is sensed");
  bool wary = false;
  parameters.bind(wary, "sense_predators", true, "If false, predators strike unseen");
  bool kinship = false;
  parameters.bind(
      kinship, "sense_kinship", false,
      "Whether creatures inherit a barcode, and sense how like theirs the nearest neighbour's is");
  parameters.bind(settings.breeding.barcode_flips, "barcode_flips", 2,
                  "How many of its 64 bits change at a birth", {.min = 0, .max = 64, .live = true});
  const auto wire = [&](const std::string& prefix) {
    uint32_t sectors = 0;
    parameters.bind(sectors, prefix + "retina", 0,
                    "Sectors in which it sees each species, as far as sight",
                    {.min = 0, .max = 12, .unit = "sectors"});
    const bool prey = prefix.empty();
    const bool sees_others = settings.has_predators() && (wary || !prey);
    const bool commons = prey && settings.social.commons;
    uint32_t next = BrainLayout::kFood + 3;
    const auto group = [&](bool present, uint32_t size) {
      return present ? std::exchange(next, next + size) : 0;
    };
    return BrainLayout{.neighbour = group(neighbours || commons || (prey && kinship), 3),
                       .crowding = group(neighbours, 1),
                       .predator = group(prey && sees_others, 3),
                       .slope = group(slope, 2),
                       .signal = group(commons, 1),
                       .kinship = group(prey && kinship, 1),
                       .scent = group(prey && settings.scent.side > 0, 3),
                       .own_retina = group(sectors > 0, sectors),
                       .other_retina = group(sectors > 0 && sees_others, sectors),
                       .sectors = sectors};
  };
  settings.creatures.layout = wire("");
  settings.predators.layout = wire("predator.");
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
  add(kinship, {"kinship"});
  add(scent, {"scent x", "scent y", "scent"});
  for (const auto& [first, seen] :
       {std::pair{own_retina, "own kind"}, {other_retina, "other kind"}}) {
    for (uint32_t sector = 1; sector <= sectors; ++sector) {
      add(first, {fmt::format("{} {} of {}", seen, sector, sectors)});
    }
  }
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

  declare_confusion(parameters, settings.confusion);
  declare_scent(parameters, settings);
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
