#include "sim/foragers/settings.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/core/keys.hpp"

namespace biotope::foragers {
namespace {

constexpr double kMostRows = 1e9;
constexpr double kLarge = 1e6;

/// Along a side, so that all plots can be numbered in an int.
constexpr double kMostPlots = 1 << 15;

using enum Keys::When;

void declare_numbers(const Keys& keys, Traits& traits, double least_capacity) {
  double headroom = 1;
  double floor_share = 0;
  keys.fixed(headroom, "headroom", 1.0, 1, 1000, "", "Capacity as a multiple of the count");
  keys.fixed(traits.capacity, "capacity",
             std::max(std::round(traits.count * headroom), least_capacity), least_capacity,
             kMostRows, "", "The most that can be alive at once",
             keys.name("count") + " and " + keys.name("headroom"));
  if (traits.capacity < traits.count) {
    keys.refuse("capacity", fmt::format("must be at least the count, {}", traits.count));
  }
  keys.fixed(floor_share, "floor_share", 0.01, 0, 1, "", "The floor as a share of the count");
  keys.live(
      traits.floor, "floor", std::ceil(traits.count * floor_share), 0, traits.capacity, "",
      "Below this population, at most the capacity, newcomers are mutated from the best survivor",
      keys.name("count") + " and " + keys.name("floor_share"));
  keys.parameters().last_declared().max_follows = keys.name("capacity");
}

void declare_body(const Keys& keys, Traits& traits) {
  keys.live(traits.body_size, "body_size", 0.6, 0.01, 100, "units", "The side of a body's cube");
  keys.live(traits.acceleration, "acceleration", 1200.0, 0, kLarge, "units/s^2",
            "Along an axis, at an output of 1");
  keys.live(traits.speed_limit, "speed_limit", 12.0, 0, 1e4, "units/s", "Along each axis");
  keys.live(traits.drag, "drag", 0.5, 0, 1, "", "The share of velocity that is left after a step");
  keys.live(traits.eat_radius, "eat_radius", 0.5, 0, kLarge, "units", "How near a meal must be");
  keys.live(traits.digestion, "digestion", 0, 0, kLarge, "steps",
            "How long after taking a meal it cannot take another");
  keys.live(traits.hunger_rate, "hunger_rate", 20.0, 0, kLarge, "1/s",
            "How fast hunger rises toward 100; a meal zeroes it");
  keys.live(traits.starvation, "starvation", 40.0, 0, kLarge, "1/s",
            "Health lost at a hunger of 100, and in proportion below that");
}

void declare_mind(const Keys& keys, Traits& traits, const Settings& settings) {
  keys.live(traits.meals_per_child, "meals_per_child", 4, 1, kMostRows, "meals",
            "How many meals earn a child");
  traits.heredity = keys.flag("heredity", true, "If false, children get random brains", kLive);
  keys.live(traits.mutation, "mutation", 0.1, 0, 10, "",
            "A child's weights are its parent's, plus or minus up to this");
  keys.live(traits.newcomer_mutation, "newcomer_mutation", 0.05, 0, 10, "",
            "The same, for a newcomer and the best survivor");
  keys.live(traits.distance_scale, "distance_scale", 10.0, 1e-3, kLarge, "units",
            "The distance to food at which that input is 1");
  const Numbers hidden = BrainShape::declare_hidden(keys.parameters(), keys.name("hidden"));
  uint32_t memory = 0;
  keys.fixed(memory, "memory", 0, 0, 16, "neurons",
             "Outputs that come back as inputs a step later");
  if (memory > 0 && settings.reinforced()) {
    keys.refuse("memory", "must be 0 with learning = \"reinforce\"");
  }
  traits.brain = BrainShape::of(static_cast<uint32_t>(traits.wiring.sense_names().size()), hidden,
                                static_cast<uint32_t>(traits.wiring.action_names().size()), memory);
}

void declare_land(const Keys& keys, Settings& settings) {
  Landscape& land = settings.land;
  const double count = settings.creatures.count;
  double density = 0;
  double food_each = 0;
  keys.fixed(density, "density", 0.05, 1e-6, 10, "1/units^2", "Creatures an area, at the start");
  keys.fixed(land.width, "width", std::max(std::round(std::sqrt(count / density)), 10.0), 1, 1e5,
             "units", "The side of the square map", "count and density");
  keys.fixed(food_each, "food_per_creature", 4.0, 0, kLarge, "", "Food for each of the count");
  keys.fixed(settings.food, "food", std::round(count * food_each), 0, kMostRows, "",
             "Food cubes; one that is eaten reappears elsewhere", "count and food_per_creature");
  keys.fixed(land.frequency, "terrain_frequency", 0.02, 0, 10, "1/units", "Of the Perlin noise");
  keys.fixed(land.amplitude, "terrain_amplitude", 10.0, 0, 1000, "units", "Of the Perlin noise");
  keys.fixed(land.roughness, "terrain_roughness", 0.2, 0, 1, "",
             "The relative amplitude of a second, finer octave");
  keys.fixed(land.rocks, "rocks", 0.0, 0, 1, "",
             "The chance of a rock in each square of 8 rock sizes");
  keys.fixed(land.rock_size, "rock_size", 3.0, 0.1, 1000, "units", "The side of the largest rock");
  keys.live(land.barrenness, "barrenness", 0.0, 0, 1, "",
            "How much less food appears outside the oases; 0 for no oases");
  keys.live(land.oasis_size, "oasis_size", 60.0, 0.1, kLarge, "units", "From oasis to desert");
  keys.live(land.season_drift, "season_drift", 40.0, 0, kLarge, "units",
            "The radius of the circle round which the oases drift");
  keys.live(land.year, "year", 6000, 1, kMostRows, "steps", "How long one such circle takes");
}

void declare_common(const Keys& keys, Settings& settings) {
  Motion& motion = settings.motion;
  keys.fixed(motion.dt, "dt", 0.016, 1e-6, 1, "s", "The length of a step");
  keys.live(motion.gravity, "gravity", 30.0, 0, 1e4, "units/s^2", "Downward");
  keys.live(motion.turn_rate, "turn_rate", 12.0, 0, kLarge, "1/s",
            "How fast a body turns to face its motion");
  keys.live(motion.climb_cost, "climb_cost", 0.0, 0, kLarge, "1/units", "Hunger a unit climbed");

  Breeding& breeding = settings.breeding;
  keys.choice(breeding.placement, "birthplace", {"beside", "random"},
              "Whether a child appears beside its parent or anywhere", kLive);
  keys.live(breeding.radius, "birth_radius", 2.0, 0, kLarge, "units",
            "How far along each axis \"beside\" may be");
  keys.live(breeding.hunger, "birth_hunger", 50.0, 0, kFull, "", "A newborn's hunger");
  keys.choice(breeding.reproduction, "reproduction", {"asexual", "sexual"},
              "If sexual, a child crosses its parent with the nearest neighbour in sight", kLive);

  Society& society = settings.society;
  keys.live(society.sight, "sight", 8.0, 1e-3, kLarge, "units",
            "How far neighbours, mates and predators are seen");
  keys.live(society.crowd_radius, "crowd_radius", 4.0, 0, 1000, "units",
            "Within which neighbours count as a crowd");
  society.commons = keys.flag("commons", false, "Creatures can signal, and give food away", kFixed);
  society.mute = keys.flag("mute", false, "Signals are not heard: the control for commons", kLive);
  keys.live(society.gift_reach, "gift_reach", 4.0, 0, kLarge, "units",
            "How near the neighbour in sight must be to be given food");

  Schooling& learning = settings.learning;
  keys.choice(learning.method, "learning", {"evolution", "reinforce"},
              "With reinforce, each learns in its own life and nothing is inherited", kFixed);
  keys.live(learning.rate, "learning_rate", 0.05, 0, 10, "", "The step of the policy gradient");
  keys.live(learning.exploration, "exploration", 1.0, 0.01, 10, "",
            "The standard deviation of the Gaussian policy");
  keys.live(learning.trace_decay, "trace_decay", 0.85, 0, 0.9999, "",
            "The share of an action's credit that is left a step later");
  keys.live(learning.baseline_rate, "baseline_rate", 0.5, 0, 1, "",
            "How much of the way to the reward the baseline moves in a step");
}

void declare_wiring(const Keys& keys, Settings& settings) {
  const bool neighbours = keys.flag(
      "sense_neighbours", false, "Whether the nearest neighbour and the crowd are sensed", kFixed);
  const bool slope =
      keys.flag("sense_slope", false, "Whether the ground's slope is sensed", kFixed);
  const auto wire = [&](bool predator, bool commons) {
    uint32_t next = Wiring::kFood + 3;
    const auto group = [&](bool present, uint32_t size) {
      return present ? std::exchange(next, next + size) : 0;
    };
    return Wiring{group(neighbours || commons, 3), group(neighbours, 1), group(predator, 3),
                  group(slope, 2), group(commons, 1)};
  };
  settings.creatures.wiring = wire(settings.has_predators(), settings.society.commons);
  settings.predators.wiring = wire(false, false);
}

void check_rocks(const Keys& keys, const Settings& settings) {
  const Landscape& land = settings.land;
  if (land.rocks == 0) return;
  if (settings.creatures.body_size > 3 * land.rock_size) {
    keys.refuse("rock_size", "must be at least a third of body_size");
  }
  if (settings.has_predators() && settings.predators.body_size > 3 * land.rock_size) {
    keys.refuse("rock_size", "must be at least a third of predator.body_size");
  }
  if (const double least = land.width / (8 * kMostPlots); land.rock_size < least) {
    keys.refuse("rock_size", fmt::format("must be over {:.3g} on a map so wide", least));
  }
}

}  // namespace

std::vector<std::string> Wiring::sense_names() const {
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

std::vector<std::string> Wiring::action_names() const {
  if (signal == 0) return {"move x", "move y"};
  return {"move x", "move y", "signal", "give"};
}

Settings Settings::declare(Parameters& parameters) {
  Settings settings;
  const Keys keys(parameters);
  const Keys predator(parameters, "predator.");
  keys.fixed(settings.creatures.count, "count", 2000, 0, kMostRows, "", "Creatures at the start");
  declare_numbers(keys, settings.creatures, 1);
  declare_land(keys, settings);
  declare_body(keys, settings.creatures);
  declare_common(keys, settings);

  double share = 0;
  predator.fixed(share, "share", 0.0, 0, 100, "", "Predators for each creature, at the start");
  predator.fixed(settings.predators.count, "count", std::ceil(settings.creatures.count * share), 0,
                 kMostRows, "", "Predators at the start", "count and predator.share");
  declare_numbers(predator, settings.predators, 0);
  declare_body(predator, settings.predators);

  declare_wiring(keys, settings);
  declare_mind(keys, settings.creatures, settings);
  declare_mind(predator, settings.predators, settings);
  check_rocks(keys, settings);
  return settings;
}

}  // namespace biotope::foragers
