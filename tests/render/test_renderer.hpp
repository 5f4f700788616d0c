// Drawing a world in a test, and looking at the pixels.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "render/headless.hpp"
#include "render/painter.hpp"
#include "render/renderer.hpp"

namespace biotope::test {

struct Picture : Image {
  [[nodiscard]] Colour at(Vec2 pixel) const {
    const glm::ivec2 whole(pixel);
    const size_t first = size_t{3} * (whole.y * width + whole.x);
    return {bytes.at(first), bytes.at(first + 1), bytes.at(first + 2)};
  }

  /// The middle of the pixels that `chosen` picks, or NaN.
  template <class Chosen>
  [[nodiscard]] Vec2 centre_of(const Chosen& chosen) const {
    Vec3 sum{};
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        if (chosen(at({x, y}))) sum += Vec3(x + 0.5, y + 0.5, 1);
      }
    }
    return Vec2(sum) / sum.z;
  }
};

/// The largest difference in any channel.
inline int gap(Colour a, Colour b) {
  return std::max(
      {std::abs(a.red - b.red), std::abs(a.green - b.green), std::abs(a.blue - b.blue)});
}

inline int brightness(Colour colour) { return colour.red + colour.green + colour.blue; }
inline bool is_dark(Colour colour) { return brightness(colour) < 90; }
inline bool is_red(Colour c) { return c.red > 2 * std::max(c.green, c.blue); }
inline bool is_green(Colour c) { return c.green > 2 * std::max(c.red, c.blue); }

/// Needs a context.
struct TestRenderer {
  World& world;
  BridgeMaker bridges{};
  Look look{};
  Quality quality{.full = false};
  Painter painter{world};
  InstanceBuffer instance_buffer{bridges};
  Renderer renderer{};

  Picture draw(const Camera& camera) {
    instance_buffer.paint(painter, look, camera.visible_region());
    renderer.draw(instance_buffer, camera, look, quality);
    return {read_image(renderer.picture(), camera.size)};
  }
};

}  // namespace biotope::test
