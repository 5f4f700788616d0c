// Stands in for rendering in a build without OpenGL.
#include "biotope/biotope.hpp"

namespace biotope {

constexpr const char* kCannotDraw =
    "this build cannot draw; build it again with -DBIOTOPE_VIEWER=ON";

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
Image Simulation::render(int /*width*/, int /*height*/, const RenderOptions& /*options*/,
                         double /*seconds*/) {
  throw InputError(kCannotDraw);
}

std::string to_png(const Image& /*image*/) { throw InputError(kCannotDraw); }

}  // namespace biotope
