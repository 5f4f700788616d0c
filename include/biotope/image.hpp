#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "biotope/export.hpp"

namespace biotope {

/// sRGB, three bytes a pixel, from the top row down.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> bytes;
};

/// The bytes of a PNG file.
BIOTOPE_API std::string to_png(const Image& image);

}  // namespace biotope
