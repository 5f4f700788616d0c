// A species' columns, as rules see them.
#pragma once

#include <bit>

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
  float* baseline = nullptr;    ///< Only for a learner.
  uint64_t* barcode = nullptr;  ///< Only with a sense of kinship.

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
    if (traits.layout.kinship != 0) bodies.barcode = column("barcode", 1, uint64_t{})[0];
    return bodies;
  }

  /// The rate at which reward is earned.
  [[nodiscard]] BIOTOPE_HD float wellbeing(size_t slot) const {
    return (health[slot] - hunger[slot]) * (1 / kFull);
  }

  /// From 1 for equal barcodes down to 0 for unrelated ones, which differ in half their bits.
  [[nodiscard]] BIOTOPE_HD float kinship(Index slot, Index other) const {
    const uint64_t unlike = barcode[slot] ^ barcode[other];
#ifdef __CUDA_ARCH__
    const int bits = __popcll(unlike);
#else
    const int bits = std::popcount(unlike);
#endif
    return max(1 - static_cast<float>(bits) / 32, 0.0F);
  }

  /// A founder's `parent` is kNoIndex.
  BIOTOPE_HD void inherit_barcode(Index slot, Index parent, uint32_t flips, Random& random) const {
    if (barcode == nullptr) return;
    const uint64_t high = random.word();
    uint64_t bits = parent == kNoIndex ? high << 32 | random.word() : barcode[parent];
    for (; flips > 0; --flips) bits ^= uint64_t{1} << random.below(64);
    barcode[slot] = bits;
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
