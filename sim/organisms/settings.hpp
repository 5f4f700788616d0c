#pragma once

#include "biotope/agent_group.hpp"
#include "sim/agents/heredity.hpp"
#include "sim/agents/rewards.hpp"
#include "sim/engine/world_type.hpp"

namespace biotope::organisms {

enum Gene : uint8_t { kDiet, kSize, kSpeed, kSight, kGenes };
inline constexpr const char* kGeneNames[kGenes] = {"diet", "size", "speed", "sight"};

enum Sense : uint8_t { kLeftSensor, kRightSensor, kFoodType, kFullness, kSenses };
enum Action : uint8_t { kTurn, kMouth, kActions };

/// With predation, these follow.
enum PreySense : uint8_t { kPreyLeft = kSenses, kPreyRight, kPreySize, kPreyDiet, kAllSenses };
inline constexpr uint32_t kBite = kActions;

/// What a gene gives at 0 and at 1.
struct Span {
  float least = 0;
  float most = 0;

  [[nodiscard]] BIOTOPE_HD float at(float gene) const { return least + (most - least) * gene; }
};

struct Anatomy {
  Span size;
  Span speed;
  Span sight;
  float birth_size = 0;
  uint32_t growth_steps = 0;
  float turn = 0;  ///< In radians.
  Vec2 sensor{};   ///< The direction of the left one, if the body faces +x.
  bool sees_type = true;
};

struct Metabolism {
  float birth_energy = 0;
  float base = 0;
  float for_size = 0;
  float for_speed = 0;
  float for_age = 0;
  float wall_cost = 0;
  uint32_t lifespan = 0;
};

struct Digestion {
  float reach = 0;
  float mouth_threshold = 0;
  float plant_energy = 0;
  float meat_energy = 0;
  float rotten_cost = 0;
  float overeating_cost = 0;
  uint32_t stomach = 0;
  uint32_t steps = 0;
};

struct Breeding {
  float regeneration = 0;
  float energy = 0;
  bool heredity = true;
  float first_weights = 0;
  float first_diet = 1;
  float diet_tolerance = 1;
  Mutation genes;
  Mutation synapses;
};

struct Predation {
  bool present = false;
  float gape = 0;
  float yield = 0;
  uint32_t handling = 0;
};

struct Supply {
  double plants = 0;  ///< A step, in the whole pond, as is the carrion.
  double carrion = 0;
  uint32_t shores = 1;
  float purity = 0;
  float blight = 0;
  float rot_chance = 0;
  uint32_t rot_every = 0;
  uint32_t rot_lasts = 0;
};

struct Settings {
  Index count = 0;
  Index capacity = 0;
  Index floor = 0;
  Index food = 0;
  Index food_capacity = 0;
  Vec2 size{};
  uint32_t meal_window = 0;
  Anatomy anatomy;
  Metabolism metabolism;
  Digestion digestion;
  Breeding breeding;
  Predation predation;
  Supply supply;
  BrainShape brain;
  RewardWeights rewards;

  static Settings declare(Parameters& parameters);

  /// With the names of the senses and actions.
  [[nodiscard]] AgentGroup agent_group() const;

  [[nodiscard]] float largest_radius() const { return max(anatomy.size.most, anatomy.birth_size); }

  /// The furthest that any organism sees or eats.
  [[nodiscard]] float furthest_food() const {
    return max(anatomy.sight.most, largest_radius() + digestion.reach);
  }
};

extern const WorldType kWorldType;

}  // namespace biotope::organisms
