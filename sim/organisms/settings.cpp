#include "sim/organisms/settings.hpp"

#include <cmath>

#include <fmt/format.h>

namespace biotope::organisms {
namespace {

// Rates are given for a pond of this size, which suits this many organisms.
constexpr double kPondWidth = 1300;
constexpr double kPondHeight = 1000;
constexpr double kPondCount = 400;

constexpr double kMostSlots = 1 << 28;
constexpr double kLongest = 1e6;
constexpr double kMostSteps = 1e9;

const ParameterOptions kShare{.min = 0, .max = 1, .live = true};
const ParameterOptions kEnergy{.min = 0, .max = 100, .unit = "energy", .live = true};
const ParameterOptions kSteps{.min = 1, .max = kMostSteps, .unit = "steps", .live = true};
const ParameterOptions kAngle{.min = 0, .max = 180, .unit = "degrees", .live = true};
const ParameterOptions kLength{.min = 0.01, .max = 1e4, .live = true};

void declare_span(Parameters& parameters, Span& field, const std::string& gene, Span usual,
                  const std::string& what) {
  parameters.bind(field.least, gene + "_min", usual.least, what + " with a gene of 0", kLength);
  parameters.bind(field.most, gene + "_max", usual.most, what + " with a gene of 1", kLength);
  if (field.most < field.least) {
    parameters.refuse(gene + "_max", fmt::format("must be at least {}_min, {}", gene, field.least));
  }
}

void declare_anatomy(Parameters& parameters, Anatomy& anatomy) {
  declare_span(parameters, anatomy.size, "size", {12, 23}, "An adult's radius");
  declare_span(parameters, anatomy.speed, "speed", {2, 4}, "Distance a step");
  declare_span(parameters, anatomy.sight, "sight", {25, 150}, "How far it sees");
  parameters.bind(anatomy.birth_size, "birth_size", 7, "A newborn's radius",
                  {.min = 0.01, .max = 1e4, .live = true});
  parameters.bind(anatomy.growth_steps, "growth_steps", 200,
                  "From birth to adulthood, without upkeep", kSteps);
  float turn = 0;
  float sensor = 0;
  parameters.bind(turn, "turn_angle", 40, "Most that it turns in a step", kAngle);
  parameters.bind(sensor, "sensor_angle", 40, "From straight ahead to each sensor", kAngle);
  anatomy.turn = turn * kPi / 180;
  sensor = sensor * kPi / 180;
  anatomy.sensor = {std::cos(sensor), std::sin(sensor)};
  parameters.bind(anatomy.sees_type, "sees_food_type", true,
                  "If false, all food looks like a plant", {.live = true});
}

void declare_metabolism(Parameters& parameters, Metabolism& metabolism) {
  parameters.bind(metabolism.birth_energy, "birth_energy", 1, "What a newborn has", kEnergy);
  parameters.bind(metabolism.base, "upkeep", 0.001, "What every adult spends a step", kEnergy);
  parameters.bind(metabolism.for_size, "size_upkeep", 0.003, "More a step, times the size gene",
                  kEnergy);
  parameters.bind(metabolism.for_speed, "speed_upkeep", 0.003, "More a step, times the speed gene",
                  kEnergy);
  parameters.bind(metabolism.for_age, "age_upkeep", 1e-6, "More a step, times the age in steps",
                  kEnergy);
  parameters.bind(metabolism.wall_cost, "wall_cost", 0.1, "For being turned round by a wall",
                  kEnergy);
  parameters.bind(metabolism.lifespan, "lifespan", 10000, "The age at which it dies", kSteps);
}

void declare_digestion(Parameters& parameters, Digestion& digestion) {
  parameters.bind(digestion.reach, "reach", 3, "How far beyond its radius it eats",
                  {.min = 0, .max = 1e4, .live = true});
  parameters.bind(digestion.mouth_threshold, "mouth_threshold", 0.3,
                  "Output above which it is open", kShare);
  parameters.bind(digestion.plant_energy, "plant_energy", 1.75, "From a plant, times 1 - diet",
                  kEnergy);
  parameters.bind(digestion.meat_energy, "meat_energy", 1.75, "From meat, times diet", kEnergy);
  parameters.bind(digestion.rotten_cost, "rotten_cost", 1.5, "For eating rotten food", kEnergy);
  parameters.bind(digestion.overeating_cost, "overeating_cost", 0.5,
                  "For eating with a full stomach", kEnergy);
  parameters.bind(digestion.stomach, "stomach", 15, "What a stomach holds",
                  {.min = 1, .max = kMostSteps, .unit = "meals", .live = true});
  parameters.bind(digestion.steps, "digestion_steps", 200, "Until a full stomach is empty", kSteps);
}

void declare_breeding(Parameters& parameters, Breeding& breeding) {
  parameters.bind(breeding.regeneration, "regeneration", 0.0005, "Breedability that returns a step",
                  kShare);
  parameters.bind(breeding.energy, "mating_energy", 10, "What each parent must have",
                  {.min = 0, .max = 1e6, .unit = "energy", .live = true});
  parameters.bind(breeding.heredity, "heredity", true,
                  "If false, children get random genes and brains", {.live = true});
  parameters.bind(breeding.first_weights, "first_weights", 0.5, "Largest weight of a new brain",
                  {.min = 0, .max = 100, .live = true});
  parameters.bind(breeding.first_diet, "first_diet", 1,
                  "The highest diet gene of a founder or a newcomer", kShare);
  parameters.bind(breeding.diet_tolerance, "diet_tolerance", 1,
                  "Most that the diet genes of mates differ", kShare);
  parameters.bind(breeding.genes.chance, "gene_mutation_chance", 0.1, "For each gene of a child",
                  kShare);
  parameters.bind(breeding.genes.size, "gene_mutation_size", 0.1, "Most that a gene then moves",
                  kShare);
  parameters.bind(breeding.synapses.chance, "synapse_mutation_chance", 0.07,
                  "For each of its weights", kShare);
  parameters.bind(breeding.synapses.size, "synapse_mutation_size", 0.05,
                  "Most that a weight then moves", {.min = 0, .max = 100, .live = true});
}

void declare_predation(Parameters& parameters, Predation& predation) {
  parameters.bind(predation.present, "predation", false,
                  "Whether organisms see and bite one another");
  parameters.bind(predation.gape, "gape", 1.2,
                  "A bite kills one whose radius is below this times the biter's radius and diet",
                  {.min = 0, .max = 100, .live = true});
  parameters.bind(predation.yield, "prey_yield", 0.5,
                  "Share of a victim's energy that its killer gains, times diet", kShare);
  parameters.bind(predation.handling, "handling_steps", 200, "For which a kill fills the stomach",
                  kSteps);
}

void declare_supply(Parameters& parameters, Supply& supply, double ponds) {
  parameters.bind(supply.plants, "plant_rate", 0.8, "New plants in each 1300 x 1000",
                  {.min = 0, .max = 1000, .unit = "a step", .live = true});
  parameters.bind(supply.carrion, "carrion_rate", 0, "New meat in each 1300 x 1000",
                  {.min = 0, .max = 1000, .unit = "a step", .live = true});
  supply.plants *= ponds;
  supply.carrion *= ponds;
  parameters.bind(supply.shores, "shores", 1, "Strips, rich in plants and in carrion by turns",
                  {.min = 1, .max = 1e4, .live = true});
  parameters.bind(supply.purity, "shore_purity", 0.9,
                  "Share of new food that keeps to its own strips", kShare);
  parameters.bind(supply.blight, "blight", 0,
                  "Share of new plants and carrion that is already rotten", kShare);
  parameters.bind(supply.rot_chance, "rot_chance", 0.05,
                  "That an item rots, once in every rot_every", kShare);
  parameters.bind(supply.rot_every, "rot_every", 500, "See rot_chance", kSteps);
  parameters.bind(supply.rot_lasts, "rot_lasts", 2000, "Until rotten food disappears", kSteps);
}

}  // namespace

AgentGroup Settings::agent_group() const {
  AgentGroup group{.name = "organisms",
                   .senses = {"left sensor", "right sensor", "food type", "fullness"},
                   .actions = {"turn", "mouth"},
                   .least_action = 0};
  if (!predation.present) return group;
  group.senses.insert(group.senses.end(),
                      {"neighbour left", "neighbour right", "neighbour size", "neighbour diet"});
  group.actions.emplace_back("bite");
  return group;
}

Settings Settings::declare(Parameters& parameters) {
  Settings settings;
  const auto slots = [](double wanted) { return std::min(std::ceil(wanted), kMostSlots); };
  parameters.bind(settings.count, "count", kPondCount, "Organisms at the start",
                  {.max = kMostSlots});
  const double scale = std::sqrt(std::max(settings.count, 1U) / kPondCount);
  const ParameterOptions side{.min = 1, .max = kLongest, .follows = "count"};
  parameters.bind(settings.size.x, "width", std::round(kPondWidth * scale),
                  "From the west wall to the east", side);
  parameters.bind(settings.size.y, "height", std::round(kPondHeight * scale),
                  "From the south wall to the north", side);
  parameters.bind(settings.food, "food", slots(settings.count), "Items of food at the start",
                  {.max = kMostSlots, .follows = "count"});
  declare_supply(parameters, settings.supply,
                 double{settings.size.x} * settings.size.y / (kPondWidth * kPondHeight));
  const double meals = settings.supply.plants + settings.supply.carrion;
  parameters.bind(settings.capacity, "capacity",
                  slots(std::max(1.25 * settings.count, 625 * meals) + 100),
                  "Most organisms at once, at least the count; more are refused",
                  {.min = std::max<double>(settings.count, 1),
                   .max = kMostSlots,
                   .follows = "count and the rates of food",
                   .min_follows = "count"});
  parameters.bind(
      settings.floor, "floor", 0,
      "Below this population, at most the capacity, newcomers arrive with random genes",
      {.max = static_cast<double>(settings.capacity), .live = true, .max_follows = "capacity"});
  parameters.bind(settings.food_capacity, "food_capacity",
                  slots(settings.food + 250 * meals + 1000),
                  "Most food at once, at least that at the start; more is refused",
                  {.min = std::max<double>(settings.food, 1),
                   .max = kMostSlots,
                   .follows = "food and the rates of food",
                   .min_follows = "food"});

  declare_anatomy(parameters, settings.anatomy);
  declare_metabolism(parameters, settings.metabolism);
  declare_digestion(parameters, settings.digestion);
  declare_breeding(parameters, settings.breeding);
  declare_predation(parameters, settings.predation);
  settings.rewards = RewardWeights::declare(
      parameters,
      {{"reward.energy", 0.01, "An outside learner's reward for a unit of energy gained"}});
  parameters.bind(settings.meal_window, "meal_window", 1000,
                  "rotten_share covers the last one or two", kSteps);
  const AgentGroup group = settings.agent_group();
  settings.brain = BrainShape::of(
      static_cast<uint32_t>(group.senses.size()), BrainShape::declare_hidden(parameters, "hidden"),
      static_cast<uint32_t>(group.actions.size()), 1, Activation::kSigmoid);
  return settings;
}

}  // namespace biotope::organisms
