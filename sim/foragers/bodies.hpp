// A species' columns, as rules see them.
#pragma once

#include "sim/agents/population.hpp"
#include "sim/engine/columns.hpp"
#include "sim/foragers/land.hpp"

namespace biotope::foragers {

enum class Death : uint8_t { kStarved, kEaten, kRemoved, kCauses };

/// Rules that only change a slot's own values run on vacant slots too, so that they vectorise.
struct Bodies {
  Pairs position;  ///< Of the cube's centre, with z in a third plane, as for the velocity.
  Pairs velocity;
  Pairs facing;
  Pairs tail;  ///< From its joint to its tip.
  float* health;
  float* hunger;
  float* reward;
  uint32_t* meals;  ///< Since its last child.
  uint32_t* found;  ///< Meals in its life, including those that it gave away.
  uint32_t* digesting;
  uint32_t* given = nullptr;  ///< This and the signal, only in the commons.
  float* signal = nullptr;
  float* baseline = nullptr;  ///< Only for a learner.

  template <class Column>
  static Bodies of(const Settings& settings, const Traits& traits, const Column& column) {
    Bodies bodies{{column("position", 3, float{})},  {column("velocity", 3, float{})},
                  {column("facing", 2, float{})},    {column("tail", 2, float{})},
                  column("health", 1, float{})[0],   column("hunger", 1, float{})[0],
                  column("reward", 1, float{})[0],   column("meals", 1, uint32_t{})[0],
                  column("found", 1, uint32_t{})[0], column("digesting", 1, uint32_t{})[0]};
    if (traits.layout.signal != 0) {
      bodies.given = column("given", 1, uint32_t{})[0];
      bodies.signal = column("signal", 1, float{})[0];
    }
    if (settings.reinforced()) bodies.baseline = column("baseline", 1, float{})[0];
    return bodies;
  }

  /// The rate at which reward is earned.
  [[nodiscard]] BIOTOPE_HD float wellbeing(size_t slot) const {
    return (health[slot] - hunger[slot]) * (1 / kFull);
  }

  /// At rest, on the ground.
  BIOTOPE_HD void stand(Index slot, const Land& land, float size, Vec2 at) const {
    at = land.inside(at, size / 2);
    position.put(slot, at);
    position[2][slot] = land.height(at.x, at.y) + size / 2;
    velocity.put(slot, {});
    velocity[2][slot] = 0;
  }

  BIOTOPE_HD void start_life(Index slot, float birth_hunger, Random& random) const {
    const Vec2 ahead = direction(random.normal_pair());
    facing.put(slot, ahead);
    tail.put(slot, -ahead);
    health[slot] = kFull;
    hunger[slot] = birth_hunger;
    reward[slot] = 0;
    meals[slot] = found[slot] = digesting[slot] = 0;
    if (given != nullptr) given[slot] = 0;
    if (signal != nullptr) signal[slot] = 0;
    if (baseline != nullptr) baseline[slot] = wellbeing(slot);
  }
};

}  // namespace biotope::foragers
