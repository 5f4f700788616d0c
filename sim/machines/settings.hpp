#pragma once

#include <optional>

#include "sim/agents/rewards.hpp"
#include "sim/engine/world_type.hpp"
#include "sim/machines/generation.hpp"

namespace biotope::machines {

enum class Show : uint8_t { kOverview, kGhosts, kGrid, kChampion };

enum class Body : uint8_t { kWheeled, kJointed };

struct Settings {
  Body body = Body::kWheeled;
  Index count = 0;
  uint32_t trial_steps = 0;
  Physics physics;
  bool blind = false;
  Breeding breeding;
  RewardWeights rewards;

  float platform = 0;
  float food_near = 0;
  float food_far = 0;
  float hills = 0;
  uint32_t course = 0;

  // For jointed bodies.
  float step_height = 0;
  float gap_width = 0;
  float map_share = 0;

  Show show = Show::kOverview;
  uint32_t champion = 0;
  std::optional<Design> founder;

  static Settings declare(Parameters& parameters);

  /// The course that a generation, counted from 0, is given.
  [[nodiscard]] uint32_t course_number(uint64_t seed, uint64_t generation) const;

  /// A course follows from its number alone, so a champion's file can name the one that it won on.
  [[nodiscard]] Course lay_out(uint32_t number) const;
};

extern const WorldType kWorldType;

}  // namespace biotope::machines
