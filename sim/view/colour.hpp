// Colours that rules can work with. Every palette and ramp here is safe for colour-blind readers.
#pragma once

#include "sim/engine/portable.hpp"

namespace biotope {

/// sRGB, with opacity that only translucent batches heed.
struct alignas(4) Colour {
  uint8_t red = 0;
  uint8_t green = 0;
  uint8_t blue = 0;
  uint8_t opacity = 255;
};

/// From 0xRRGGBB.
BIOTOPE_HD constexpr Colour rgb(uint32_t hex, uint8_t opacity = 255) {
  return {static_cast<uint8_t>(hex >> 16), static_cast<uint8_t>(hex >> 8),
          static_cast<uint8_t>(hex), opacity};
}

/// `share` held to [0, 1], with 0 for a NaN.
BIOTOPE_HD float saturated(float share) { return share > 0 ? min(share, 1.0F) : 0; }

/// `from` at a share of 0, and `to` at 1.
BIOTOPE_HD Colour mix(Colour from, Colour to, float share) {
  const auto weight = static_cast<int>(saturated(share) * 256);
  const auto channel = [weight](int a, int b) {
    return static_cast<uint8_t>((a * (256 - weight) + b * weight + 128) >> 8);
  };
  return {channel(from.red, to.red), channel(from.green, to.green), channel(from.blue, to.blue),
          channel(from.opacity, to.opacity)};
}

/// Okabe and Ito's colours, for a few kinds. They come round again after eight.
BIOTOPE_HD Colour palette(uint32_t index) {
  switch (index % 8) {
    case 0: return rgb(0x56B4E9);
    case 1: return rgb(0xE69F00);
    case 2: return rgb(0x009E73);
    case 3: return rgb(0xCC79A7);
    case 4: return rgb(0xF0E442);
    case 5: return rgb(0x0072B2);
    case 6: return rgb(0xD55E00);
    default: return rgb(0xDDDDDD);
  }
}

/// For very many kinds, such as lineages.
BIOTOPE_HD Colour colour_of_id(uint64_t id) {
  const auto bits = static_cast<uint32_t>((id + 1) * 0x9E3779B97F4A7C15ULL >> 32);
  return mix(palette(bits >> 29), palette(bits >> 26), static_cast<float>(bits >> 18 & 255) / 600);
}

enum class Ramp : uint8_t { kViridis, kMagma, kDiverging };

/// Along five evenly spaced stops.
BIOTOPE_HD Colour gradient(float share, uint32_t a, uint32_t b, uint32_t c, uint32_t d,
                           uint32_t e) {
  const float at = 4 * saturated(share);
  if (at < 2) return at < 1 ? mix(rgb(a), rgb(b), at) : mix(rgb(b), rgb(c), at - 1);
  return at < 3 ? mix(rgb(c), rgb(d), at - 2) : mix(rgb(d), rgb(e), at - 3);
}

/// The dark ends are cut off, since they would vanish against the background.
BIOTOPE_HD Colour along(Ramp ramp, float share) {
  if (ramp == Ramp::kViridis) {
    return gradient(share, 0x482878, 0x33638D, 0x1F9A8A, 0x69CD5B, 0xFDE725);
  }
  if (ramp == Ramp::kMagma) {
    return gradient(share, 0x3B0F70, 0x8C2981, 0xDE4968, 0xFE9F6D, 0xFCFDBF);
  }
  return gradient(share, 0x2A7FE0, 0x86BCEB, 0xE4E4E4, 0xF0A860, 0xE05A14);
}

}  // namespace biotope
