#pragma once

#include <string>
#include <vector>

#include "sim/agents/brains.hpp"
#include "sim/agents/rewards.hpp"
#include "sim/engine/world_type.hpp"

namespace biotope::foragers {

/// Health and hunger run from 0 to this.
inline constexpr float kFull = 100;

enum class Placement : uint8_t { kBeside, kRandom };
enum class Reproduction : uint8_t { kAsexual, kSexual };
enum class Learning : uint8_t { kEvolution, kReinforce };

/// Where each group of senses starts among a brain's inputs. Zero stands for a group that it lacks.
struct BrainLayout {
  static constexpr uint32_t kHealth = 0;
  static constexpr uint32_t kHunger = 1;
  static constexpr uint32_t kFood = 2;
  static constexpr uint32_t kSignalAction = 2;
  static constexpr uint32_t kGiveAction = 3;

  uint32_t neighbour = 0;
  uint32_t crowding = 0;
  uint32_t predator = 0;
  uint32_t slope = 0;
  uint32_t signal = 0;
  uint32_t kinship = 0;
  uint32_t scent = 0;
  uint32_t own_retina = 0;    ///< Of its own species.
  uint32_t other_retina = 0;  ///< Of its predators or its prey.
  uint32_t sectors = 0;       ///< In each retina.

  [[nodiscard]] std::vector<std::string> sense_names() const;
  [[nodiscard]] std::vector<std::string> action_names() const;
};

/// What each species has its own value of.
struct Traits {
  Index count = 0;
  Index capacity = 0;
  Index floor = 0;
  float body_size = 0;
  float acceleration = 0;
  float speed_limit = 0;
  float drag = 0;
  float eat_radius = 0;
  float food_sight = 0;
  uint32_t digestion = 0;
  float hunger_rate = 0;
  float starvation = 0;
  uint32_t meals_per_child = 0;
  float distance_scale = 0;
  bool by_lottery = false;
  bool heredity = true;
  float mutation = 0;
  float newcomer_mutation = 0;
  BrainLayout layout;
  BrainShape brain;
};

struct Landscape {
  float width = 0;
  float frequency = 0;
  float amplitude = 0;
  float roughness = 0;
  float rocks = 0;
  float rock_size = 0;
  float barrenness = 0;
  float patch_radius = 0;
  float oasis_size = 0;
  float season_drift = 0;
  uint32_t year = 0;
};

struct MotionSettings {
  float dt = 0;
  float gravity = 0;
  float turn_rate = 0;
  float climb_cost = 0;
};

struct Breeding {
  Placement placement = Placement::kBeside;
  float radius = 0;
  float hunger = 0;
  Reproduction reproduction = Reproduction::kAsexual;
  uint32_t barcode_flips = 0;
};

struct SocialSettings {
  float sight = 0;
  float crowd_radius = 0;
  bool commons = false;
  bool mute = false;
  float gift_reach = 0;
  float gift_cost = 0;
  float gift_benefit = 0;
};

struct Confusion {
  float strength = 0;
  float radius = 0;
  uint32_t recovery = 0;
};

struct ScentSettings {
  Index side = 0;  ///< In cells; 0 for a world without scent.
  float spread = 0;
  float fade = 0;
  float marks_below = 0;
  bool smelt = true;
};

struct LearningSettings {
  Learning method = Learning::kEvolution;
  float rate = 0;
  float exploration = 0;
  float trace_decay = 0;
  float baseline_rate = 0;
};

struct Settings {
  /// Rows of the food table that are kept for the brush.
  static constexpr Index kSpareFood = 4096;

  Landscape land;
  MotionSettings motion;
  Breeding breeding;
  SocialSettings social;
  Confusion confusion;
  ScentSettings scent;
  LearningSettings learning;
  RewardWeights rewards;
  Index food = 0;
  uint32_t regrowth = 0;
  Traits creatures;
  Traits predators;  ///< The world has none if their capacity is 0.

  static Settings declare(Parameters& parameters);

  [[nodiscard]] bool has_predators() const { return predators.capacity > 0; }
  [[nodiscard]] bool reinforced() const { return learning.method == Learning::kReinforce; }
  [[nodiscard]] bool sexual() const { return breeding.reproduction == Reproduction::kSexual; }
};

extern const WorldType kWorldType;

}  // namespace biotope::foragers
