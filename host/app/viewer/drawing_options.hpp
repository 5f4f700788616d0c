// What `view` and `render` make of the flags that they share.
#pragma once

#include <functional>
#include <string>

#include "host/app/commands.hpp"
#include "render/view.hpp"
#include "sim/core/gl_bridge.hpp"

namespace biotope {

/// Of a picture or a window, from "1280x720".
glm::ivec2 parse_size(const std::string& text);

/// "auto" is light on a software rasteriser. Needs a context.
Quality choose_quality(const DrawingOptions& options);

/// How frames get from this back end to OpenGL.
BridgeMaker choose_bridges(const std::string& backend, int gpu, const DrawingOptions& options,
                           std::function<void(const std::string&)> notify);

}  // namespace biotope
