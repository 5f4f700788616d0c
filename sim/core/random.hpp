// Random numbers as a pure function of seed, step, stable id and purpose, so that no result depends
// on which thread asks, or when.
#pragma once

#include "sim/core/portable.hpp"

#ifdef __CUDACC__
#define R123_CUDA_DEVICE __host__ __device__
#endif
#include <Random123/philox.h>

namespace biotope {

/// Every use of chance has its own stream. The numbers decide results: add new ones, change none.
enum class Purpose : uint8_t {
  // particles: 1-15
  kParticleSpecies = 1,
  kParticlePlace = 2,
  kParticleVelocity = 3,
  kThermostat = 4,
  kVelocityRescaling = 5,

  // shared by the living worlds: 16-31
  kBrain = 16,

  // foragers: 32-47
  kLand = 32,
  kCreaturePlace = 33,
  kFoodPlace = 34,
  kExploration = 35,

  // ecosystem: 48-63
  kEcosystemFertilizer = 48,
  kEcosystemStart = 49,
  kEcosystemStep = 50,
  kEcosystemReturn = 51,
  kEcosystemMutation = 52,

  // organisms: 64-79
  kOrganismBirth = 64,
  kFoodSupply = 65,
  kFoodSown = 66,
  kRot = 67,

  // machines: 80-95
  kMachineFounder = 80,
  kMachineMutation = 81,
  kMachineTournament = 82,
  kMachineCourseNumber = 83,
  kMachineCourse = 84,

  // the editor: 240-255
  kBrush = 240,
};

/// A stream of draws. Ids and steps count up to 2^48, and a stream holds 2^26 words.
class Random {
 public:
  BIOTOPE_HD Random(uint64_t seed, uint64_t step, uint64_t id, Purpose purpose)
      : key_{{low(seed), low(seed >> 32)}},
        counter_{{low(id), low(step), (low(id >> 32) & 0xFFFFU) | low(step >> 32) << 16,
                  static_cast<uint32_t>(purpose) << 24}} {}

  BIOTOPE_HD uint32_t word() {
    if (left_ == 0) {
      words_ = philox4x32(counter_, key_);
      ++counter_.v[3];
      left_ = 4;
    }
    // Shifting, rather than indexing, keeps the words in registers.
    const uint32_t next = words_.v[0];
    words_ = {{words_.v[1], words_.v[2], words_.v[3], 0}};
    --left_;
    return next;
  }

  /// A whole number in [0, bound).
  BIOTOPE_HD uint32_t below(uint32_t bound) { return low(uint64_t{word()} * bound >> 32); }

  /// In [0, 1).
  BIOTOPE_HD float uniform() { return static_cast<float>(word() >> 8) * 0x1p-24F; }

  BIOTOPE_HD float uniform(float from, float to) { return from + (to - from) * uniform(); }

  /// Two independent standard normal numbers, by the Box-Muller transform.
  BIOTOPE_HD Vec2 normal_pair() {
    const float radius = sqrtf(-2 * logf(1 - uniform()));
#ifdef __CUDA_ARCH__
    // Unlike sinf, this has no slow path through float64 and local memory.
    float sine;
    float cosine;
    sincospif(2 * uniform(), &sine, &cosine);
    return {radius * cosine, radius * sine};
#else
    const float angle = 2 * kPi * uniform();
    return {radius * cosf(angle), radius * sinf(angle)};
#endif
  }

 private:
  BIOTOPE_HD static uint32_t low(uint64_t bits) { return static_cast<uint32_t>(bits); }

  philox4x32_key_t key_;
  philox4x32_ctr_t counter_;
  philox4x32_ctr_t words_{};
  int left_ = 0;
};

}  // namespace biotope
