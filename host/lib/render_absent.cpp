// Stands in for rendering in a build without OpenGL.
#include "biotope/biotope.hpp"

namespace biotope {

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
Image Simulation::render(int /*width*/, int /*height*/, const RenderOptions& /*options*/,
                         double /*seconds*/) {
  throw InputError("this build cannot draw; build it again with -DBIOTOPE_VIEWER=ON");
}

}  // namespace biotope
