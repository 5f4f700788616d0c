#include "host/app/viewer/drawing_options.hpp"

#include <fmt/format.h>

#include "cuda/interop.hpp"
#include "render/gl.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace biotope {

glm::ivec2 parse_size(const std::string& text) {
  constexpr int kLongestSide = 16384;
  const std::string lower = lower_case(text);
  const auto sides = split(lower, 'x');
  glm::ivec2 size{};
  for (int axis = 0; axis < 2; ++axis) {
    if (sides.size() == 2) size[axis] = parse_number<int>(sides[axis]).value_or(0);
    if (size[axis] < 1 || size[axis] > kLongestSide) {
      throw InputError(fmt::format(
          "--size must be like 1920x1080, with sides from 1 to {}, not '{}'", kLongestSide, text));
    }
  }
  return size;
}

Quality choose_quality(const DrawingOptions& options) {
  return {options.quality == "auto" ? !gl::is_software() : options.quality == "full",
          options.supersampling};
}

BridgeMaker choose_bridges(const std::string& backend, int gpu, const DrawingOptions& options,
                           std::function<void(const std::string&)> notify) {
  if (backend != "cuda") return {};
  return options.no_interop ? copying_bridges(gpu) : interop_bridges(gpu, std::move(notify));
}

}  // namespace biotope
