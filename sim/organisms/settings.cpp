#include "sim/organisms/settings.hpp"

#include <cmath>

#include <fmt/format.h>

#include "sim/core/keys.hpp"

namespace biotope::organisms {
namespace {

// Rates are given for a pond of this size, which suits this many organisms.
constexpr double kPondWidth = 1300;
constexpr double kPondHeight = 1000;
constexpr double kPondCount = 400;

constexpr double kMostSlots = 1 << 28;
constexpr double kLongest = 1e6;
constexpr double kMostEnergy = 100;
constexpr double kMostSteps = 1e9;

/// The kinds of parameter that recur. All may change in mid-run.
struct Dials : Keys {
  using Keys::Keys;

  void share(float& field, const char* key, double fallback, const char* help) const {
    live(field, key, fallback, 0, 1, "", help);
  }

  void energy(float& field, const char* key, double fallback, const char* help) const {
    live(field, key, fallback, 0, kMostEnergy, "energy", help);
  }

  void steps(uint32_t& field, const char* key, double fallback, const char* help) const {
    live(field, key, fallback, 1, kMostSteps, "steps", help);
  }

  float angle(const char* key, const char* help) const {
    float degrees = 0;
    live(degrees, key, 40, 0, 180, "degrees", help);
    return degrees * kPi / 180;
  }

  void span(Span& field, const std::string& gene, Span usual, const std::string& what) const {
    live(field.least, gene + "_min", usual.least, 0.01, 1e4, "", what + " with a gene of 0");
    live(field.most, gene + "_max", usual.most, 0.01, 1e4, "", what + " with a gene of 1");
    if (field.most < field.least) {
      refuse(gene + "_max", fmt::format("must be at least {}_min, {}", gene, field.least));
    }
  }
};

void declare_anatomy(const Dials& dial, Anatomy& anatomy) {
  dial.span(anatomy.size, "size", {12, 23}, "An adult's radius");
  dial.span(anatomy.speed, "speed", {2, 4}, "Distance a step");
  dial.span(anatomy.sight, "sight", {25, 150}, "How far it sees");
  dial.live(anatomy.birth_size, "birth_size", 7, 0.01, 1e4, "", "A newborn's radius");
  dial.steps(anatomy.growth_steps, "growth_steps", 200, "From birth to adulthood, without upkeep");
  anatomy.turn = dial.angle("turn_angle", "Most that it turns in a step");
  const float sensor = dial.angle("sensor_angle", "From straight ahead to each sensor");
  anatomy.sensor = {std::cos(sensor), std::sin(sensor)};
  anatomy.sees_type =
      dial.flag("sees_food_type", true, "If false, all food looks like a plant", Keys::When::kLive);
}

void declare_metabolism(const Dials& dial, Metabolism& metabolism) {
  dial.energy(metabolism.birth_energy, "birth_energy", 1, "What a newborn has");
  dial.energy(metabolism.base, "upkeep", 0.001, "What every adult spends a step");
  dial.energy(metabolism.for_size, "size_upkeep", 0.003, "More a step, times the size gene");
  dial.energy(metabolism.for_speed, "speed_upkeep", 0.003, "More a step, times the speed gene");
  dial.energy(metabolism.for_age, "age_upkeep", 1e-6, "More a step, times the age in steps");
  dial.energy(metabolism.wall_cost, "wall_cost", 0.1, "For being turned round by a wall");
  dial.steps(metabolism.lifespan, "lifespan", 10000, "The age at which it dies");
}

void declare_digestion(const Dials& dial, Digestion& digestion) {
  dial.live(digestion.reach, "reach", 3, 0, 1e4, "", "How far beyond its radius it eats");
  dial.share(digestion.mouth_threshold, "mouth_threshold", 0.3, "Output above which it is open");
  dial.energy(digestion.plant_energy, "plant_energy", 1.75, "From a plant, times 1 - diet");
  dial.energy(digestion.meat_energy, "meat_energy", 1.75, "From meat, times diet");
  dial.energy(digestion.rotten_cost, "rotten_cost", 1.5, "For eating rotten food");
  dial.energy(digestion.overeating_cost, "overeating_cost", 0.5, "For eating with a full stomach");
  dial.live(digestion.stomach, "stomach", 15, 1, kMostSteps, "meals", "What a stomach holds");
  dial.steps(digestion.steps, "digestion_steps", 200, "Until a full stomach is empty");
}

void declare_breeding(const Dials& dial, Breeding& breeding) {
  dial.share(breeding.regeneration, "regeneration", 0.0005, "Breedability that returns a step");
  dial.live(breeding.energy, "mating_energy", 10, 0, 1e6, "energy", "What each parent must have");
  breeding.heredity = dial.flag("heredity", true, "If false, children get random genes and brains",
                                Keys::When::kLive);
  dial.live(breeding.first_weights, "first_weights", 0.5, 0, 100, "",
            "Largest weight of a new brain");
  dial.share(breeding.genes.chance, "gene_mutation_chance", 0.1, "For each gene of a child");
  dial.share(breeding.genes.size, "gene_mutation_size", 0.1, "Most that a gene then moves");
  dial.share(breeding.synapses.chance, "synapse_mutation_chance", 0.07, "For each of its weights");
  dial.live(breeding.synapses.size, "synapse_mutation_size", 0.05, 0, 100, "",
            "Most that a weight then moves");
}

void declare_supply(const Dials& dial, Supply& supply, double ponds) {
  dial.live(supply.plants, "plant_rate", 0.8, 0, 1000, "a step", "New plants in each 1300 x 1000");
  dial.live(supply.carrion, "carrion_rate", 0, 0, 1000, "a step", "New meat in each 1300 x 1000");
  supply.plants *= ponds;
  supply.carrion *= ponds;
  dial.live(supply.shores, "shores", 1, 1, 1e4, "",
            "Strips, rich in plants and in carrion by turns");
  dial.share(supply.purity, "shore_purity", 0.9, "Share of new food that keeps to its own strips");
  dial.share(supply.blight, "blight", 0, "Share of new plants and carrion that is already rotten");
  dial.share(supply.rot_chance, "rot_chance", 0.05, "That an item rots, once in every rot_every");
  dial.steps(supply.rot_every, "rot_every", 500, "See rot_chance");
  dial.steps(supply.rot_lasts, "rot_lasts", 2000, "Until rotten food disappears");
}

}  // namespace

Settings Settings::declare(Parameters& parameters) {
  Settings settings;
  const Dials dial(parameters);
  const auto amount = [&](Index& field, const char* key, double fallback, double least,
                          const char* help, const char* follows) {
    dial.fixed(field, key, std::min(std::ceil(fallback), kMostSlots), least, kMostSlots, "", help,
               follows);
  };
  amount(settings.count, "count", kPondCount, 0, "Organisms at the start", "");
  const double scale = std::sqrt(std::max(settings.count, 1U) / kPondCount);
  const auto side = [&](float& field, const char* key, double usual, const char* help) {
    dial.fixed(field, key, std::round(usual * scale), 1, kLongest, "", help, "count");
  };
  side(settings.size.x, "width", kPondWidth, "From the west wall to the east");
  side(settings.size.y, "height", kPondHeight, "From the south wall to the north");
  amount(settings.food, "food", settings.count, 0, "Items of food at the start", "count");

  declare_supply(dial, settings.supply,
                 double{settings.size.x} * settings.size.y / (kPondWidth * kPondHeight));
  const double meals = settings.supply.plants + settings.supply.carrion;
  amount(settings.capacity, "capacity", std::max(1.25 * settings.count, 625 * meals) + 100,
         std::max(settings.count, 1U),
         "Most organisms at once, at least the count; more are refused",
         "count and the rates of food");
  dial.parameters().last_declared().min_follows = "count";
  amount(settings.food_capacity, "food_capacity", settings.food + 250 * meals + 1000,
         std::max(settings.food, 1U),
         "Most food at once, at least that at the start; more is refused",
         "food and the rates of food");
  dial.parameters().last_declared().min_follows = "food";

  declare_anatomy(dial, settings.anatomy);
  declare_metabolism(dial, settings.metabolism);
  declare_digestion(dial, settings.digestion);
  declare_breeding(dial, settings.breeding);
  dial.steps(settings.meal_window, "meal_window", 1000, "rotten_share covers the last one or two");
  settings.brain = BrainShape::of(kSenses, BrainShape::declare_hidden(parameters, "hidden"),
                                  kActions, 1, Activation::kSigmoid);
  return settings;
}

}  // namespace biotope::organisms
