#pragma once

#include <cstdint>
#include <vector>

namespace biotope {

/// sRGB, three bytes a pixel, from the top row down.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> bytes;
};

}  // namespace biotope
