// Counter-based random numbers: Philox4x32-10 (Salmon, Moraes, Dror and Shaw, SC 2011) of the seed,
// the step, a stable id and a stream. So no result depends on which thread asks, or when.
#pragma once

#include "sim/engine/portable.hpp"

#ifdef __CUDACC__
#define R123_CUDA_DEVICE __host__ __device__
#endif
#include <Random123/philox.h>

namespace biotope {

/// Each use of chance in a world has its own number, which decides results and so never changes.
/// A world's own are in its streams.hpp. 16 to 31, and 240 and above, are for shared code.
enum class RandomStream : uint8_t {};

inline constexpr RandomStream kBrainStream{16};
inline constexpr RandomStream kBrushStream{240};

/// A stream of draws. Ids and steps count up to 2^48, and a stream holds 2^26 words.
class Random {
 public:
  BIOTOPE_HD Random(uint64_t seed, uint64_t step, uint64_t id, RandomStream stream)
      : key_{{low(seed), low(seed >> 32)}},
        counter_{{low(id), low(step), (low(id >> 32) & 0xFFFFU) | low(step >> 32) << 16,
                  static_cast<uint32_t>(stream) << 24}} {}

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

  /// The word that would come after `ahead` others, so that threads can share a stream.
  [[nodiscard]] BIOTOPE_HD uint32_t peek(uint32_t ahead) const {
    const uint32_t position = ahead + 4 - static_cast<uint32_t>(left_);
    philox4x32_ctr_t counter = counter_;
    counter.v[3] += position / 4 - 1;
    const philox4x32_ctr_t words = philox4x32(counter, key_);
    if (position % 4 < 2) return position % 2 == 0 ? words.v[0] : words.v[1];
    return position % 2 == 0 ? words.v[2] : words.v[3];
  }

  BIOTOPE_HD static uint32_t below(uint32_t bound, uint32_t word) {
    return low(uint64_t{word} * bound >> 32);
  }

  BIOTOPE_HD static float fraction(uint32_t word) {
    return static_cast<float>(word >> 8) * 0x1p-24F;
  }

  /// A whole number in [0, bound).
  BIOTOPE_HD uint32_t below(uint32_t bound) { return below(bound, word()); }

  /// In [0, 1).
  BIOTOPE_HD float uniform() { return fraction(word()); }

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
