// Morton keys with a floating scale, so that one far particle does not coarsen the cells of the
// rest. Space is cut into octants about a fixed centre, and each octant into shells that double in
// size. From the top, a key has 3 bits for the octant, 6 for the shell, and 18 for each axis of the
// cube that the shell bounds. Particles whose keys agree in their high bits share a cell.
#pragma once

#include <bit>

#include "sim/engine/portable.hpp"

namespace biotope::particles {

/// The highest bit in which two keys differ. They must differ.
BIOTOPE_HD int highest_difference(uint64_t a, uint64_t b) {
#ifdef __CUDA_ARCH__
  return 63 - __clzll(static_cast<long long>(a ^ b));
#else
  return 63 - std::countl_zero(a ^ b);
#endif
}

struct MortonCode {
  static constexpr int kAxisBits = 18;
  static constexpr int kCubeBits = 3 * kAxisBits;
  static constexpr int kBits = kCubeBits + 9;

  struct Cell {
    Vec3 centre;
    Vec3 half_size;
  };

  Vec3 centre;

  [[nodiscard]] BIOTOPE_HD uint64_t key_of(Vec3 at) const {
    const Vec3 from = at - centre;
    const float widest = max(max(fabsf(from.x), fabsf(from.y)), fabsf(from.z));
    const uint32_t shell = clamped(bits_of(widest) >> 23, kInnermost, kInnermost + 63) - kInnermost;
    const float scale = (1 << kAxisBits) / side_of(shell);
    uint64_t key = uint64_t{shell} << kCubeBits;
    BIOTOPE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const float along = fminf(fabsf(from[axis]) * scale, (1 << kAxisBits) - 1);
      key |= spread(static_cast<uint32_t>(along)) << axis;
      key |= uint64_t{from[axis] < 0} << (kCubeBits + 6 + axis);
    }
    return key;
  }

  /// Of the keys that differ from this one only in the low `free_bits`, at most kCubeBits.
  [[nodiscard]] BIOTOPE_HD Cell cell_of(uint64_t key, int free_bits) const {
    Cell cell{centre, Vec3(side_of(static_cast<uint32_t>(key >> kCubeBits) & 63) / 2)};
    BIOTOPE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      float along = cell.half_size[axis];
      for (int bit = kCubeBits - 3 + axis; bit >= free_bits; bit -= 3) {
        cell.half_size[axis] /= 2;
        along += (key >> bit & 1) != 0 ? cell.half_size[axis] : -cell.half_size[axis];
      }
      cell.centre[axis] += (key >> (kCubeBits + 6 + axis) & 1) != 0 ? -along : along;
    }
    return cell;
  }

 private:
  /// As a float's biased exponent: shells run from 2^-20 to 2^44.
  static constexpr uint32_t kInnermost = 127 - 20;

  BIOTOPE_HD static float side_of(uint32_t shell) {
    return __builtin_bit_cast(float, (kInnermost + shell + 1) << 23);
  }

  /// Puts two zeros between each bit and the next.
  BIOTOPE_HD static uint64_t spread(uint64_t bits) {
    bits = (bits | bits << 32) & 0x001F00000000FFFF;
    bits = (bits | bits << 16) & 0x001F0000FF0000FF;
    bits = (bits | bits << 8) & 0x100F00F00F00F00F;
    bits = (bits | bits << 4) & 0x10C30C30C30C30C3;
    return (bits | bits << 2) & 0x1249249249249249;
  }
};

}  // namespace biotope::particles
